#include "server/net/connection.h"

#include <stdlib.h>

#include "proto/writer.h"

enum { CLOSE_PATIENCE_MS = 5000 };

void connection_set_transport(Connection *connection, Transport transport) {
    size_t *counts = connection->hub->metrics.connections;
    counts[connection->transport]--;
    counts[connection->transport = transport]++;
}

void connection_end_session(Connection *connection) {
    if (connection->session) core_disconnect(connection->hub->core, connection->session);
    connection->session = NULL;
}

/* Sending */

void connection_send_bytes(Connection *connection, Buf *wire) {
    stream_write(connection->stream, wire->data, wire->size);
    buf_free(wire);
}

static void take_echo(Connection *connection, Buf *lines) {
    if (connection->echo) echoes_release(&connection->hub->echoes, connection->echo, lines);
    connection->echo = NULL;
}

void connection_send_lines(Connection *connection, Buf *lines) {
    take_echo(connection, lines);
    if (!connection->websocket) {
        connection_send_bytes(connection, lines);
        return;
    }
    Buf wire = {0};
    websocket_send(connection->websocket, (Span){lines->data, lines->size}, &wire);
    connection_send_bytes(connection, &wire);
    buf_free(lines);
}

void connection_send_echo(Connection *connection) {
    if (connection->echo) connection_send_lines(connection, &(Buf){0});
}

/* Closing */

void connection_free(Connection *connection) {
    Hub *hub = connection->hub;
    connection_end_session(connection);
    hub->metrics.connections[connection->transport]--;
    hub->extras -= connection->extra;
    list_remove(&hub->connections, &connection->link);
    list_remove(&hub->waiting, &connection->waiting_link);
    list_remove(&hub->leaving, &connection->leaving_link);
    heap_cancel(&hub->deadlines, &connection->deadline);
    websocket_free(connection->websocket);
    framer_free(&connection->framer);
    buf_free(&connection->held);
    Buf unsent = {0};
    take_echo(connection, &unsent);
    buf_free(&unsent);
    free(connection);
}

void connection_close_now(Connection *connection) {
    ErrorCode error = connection->closed_by;
    if (connection->session && !stream_delivered(connection->stream))
        core_link_failed(connection->hub->core, connection->session);
    connection_send_echo(connection);
    if (connection->websocket) {
        WebSocketClose code = error == ERROR_LINE_TOO_LONG ? WEBSOCKET_TOO_BIG
                              : error                      ? WEBSOCKET_REFUSED
                                                           : WEBSOCKET_GOING_AWAY;
        Buf wire = {0};
        websocket_close(connection->websocket, code, error ? error_code(error) : "", &wire);
        connection_send_bytes(connection, &wire);
    }
    stream_close(connection->stream, CLOSE_PATIENCE_MS);
    connection_free(connection);
}

void connection_close_later(Connection *connection, ErrorCode error) {
    Hub *hub = connection->hub;
    connection->closing = true;
    if (error) hub->metrics.closes[connection->closed_by = error]++;
    if (!list_holds(&hub->leaving, &connection->leaving_link))
        list_append(&hub->leaving, &connection->leaving_link);
}

void connection_refuse(Connection *connection, ErrorCode error, const char *message) {
    core_refuse(connection->hub->core, connection->session, error, message);
    connection_close_later(connection, ERROR_NONE); /* the core's output will say why */
}

void connection_refuse_extra(Connection *connection) {
    Buf line = {0};
    write_message(&line, "error");
    write_text(&line, "code", error_code(ERROR_SERVER_FULL));
    write_text(&line, "message",
               "The server has all the connections it can take. Try again later.");
    write_message_end(&line);
    connection_send_lines(connection, &line);
    connection_close_later(connection, ERROR_SERVER_FULL);
}
