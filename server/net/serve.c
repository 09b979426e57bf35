#include "server/net/serve.h"

#include "proto/limits.h"
#include "server/net/connection.h"
#include "server/net/site.h"

enum {
    /* Enough to make a commit's share negligible; more would only hold more output in memory. */
    MOST_TURNS_IN_A_BATCH = 1024,
    SHORTEST_TURN = 2,                        /* requests, however long they take */
    MOST_HELD_BYTES = LIMIT_LINE_BYTES,       /* past it, input stays in the kernel */
    MOST_OWED_BYTES = LIMIT_OUTPUT_BYTES / 2, /* past it, requests wait for the peer to read */
    REFUSAL_WAIT_MS = 500, /* for one too many to show in which language to be refused */
    FULL_WARNING_GAP_MS = 60 * 1000,
};

static bool is_blocked(const Connection *connection) {
    const Session *session = connection->session;
    if (connection->closing || (session && !core_session_ready(session))) return true;
    size_t owed = stream_queued(connection->stream) + (session ? core_session_backlog(session) : 0);
    return owed > MOST_OWED_BYTES;
}

static void expect_request(Connection *connection) {
    Hub *hub = connection->hub;
    if (!connection->extra)
        heap_set(&hub->deadlines, &connection->deadline, hub->now.ms + LIMIT_HELLO_MS);
}

/* Each step takes one thing from the input, or returns false for lack of bytes. */
static bool step_unknown(Connection *connection, const Span *input) {
    HttpVerdict verdict = http_sniff(*input);
    if (verdict == HTTP_UNSURE && !connection->ended) return false;
    connection_set_transport(connection, verdict == HTTP_YES ? TRANSPORT_HTTP : TRANSPORT_LINES);
    if (verdict == HTTP_YES) {
        connection_end_session(connection);
        expect_request(connection);
    } else if (connection->extra) {
        connection_refuse_extra(connection);
    } else if (connection->hub->config->require_tls && !stream_is_tls(connection->stream)) {
        connection_refuse(connection, ERROR_TLS_REQUIRED,
                          "This server requires TLS: use tls://HOST:PORT.");
    }
    return true;
}

static void step_line(Connection *connection, Span *input) {
    Span line;
    FramerStatus status = framer_next(&connection->framer, input, &line);
    if (status == FRAMER_LINE)
        core_receive(connection->hub->core, connection->session, line.data, line.size);
    else if (status == FRAMER_TOO_LONG)
        connection_refuse(connection, ERROR_LINE_TOO_LONG,
                          "A message may have 16 KiB at most. End each one with a newline.");
    if (connection->framer.handed_out) framer_free(&connection->framer);
}

static void become_websocket(Connection *connection, const HttpRequest *request) {
    Hub *hub = connection->hub;
    Address peer = stream_peer(connection->stream);
    site_find_client(hub->config, request, &peer);
    log_event(&hub->log, LOG_DEBUG, "WebSocket from %s", peer.host);
    connection_set_transport(connection, TRANSPORT_WEBSOCKET);
    heap_cancel(&hub->deadlines, &connection->deadline);
    connection->websocket = websocket_new();
    connection->session = core_connect(hub->core, connection, peer.host);
}

static bool step_http(Connection *connection, Span *input) {
    Hub *hub = connection->hub;
    HttpRequest request;
    int status = http_parse(input, &request);
    if (status == HTTP_MORE) return false;
    hub->metrics.http_requests++;
    Buf response = {0};
    if (status == HTTP_OK) {
        request.keep_alive &= !connection->extra;
        hub->metrics.queued_bytes = hub->net.total_queued;
        hub->metrics.stalled_ns = hub->clock.stalled_ns;
        Site site = {hub->config,           hub->bound, &hub->metrics,
                     core_stats(hub->core), &hub->log,  stream_is_tls(connection->stream),
                     connection->extra};
        if (site_answer(&site, &request, &response))
            become_websocket(connection, &request);
        else if (request.keep_alive)
            expect_request(connection);
        else
            connection_close_later(connection, ERROR_NONE);
    } else {
        hub->metrics.drops[DROP_BAD_HTTP]++;
        site_refuse(status, &response);
        connection_close_later(connection, ERROR_NONE);
    }
    connection_send_bytes(connection, &response);
    return true;
}

static void hold(Connection *connection, Span input) {
    if (!input.size) return;
    if (!connection->websocket) {
        buf_add(&connection->held, input.data, input.size);
        return;
    }
    Buf wire = {0};
    if (!websocket_receive(connection->websocket, input, &connection->held, &wire))
        connection->ended = true;
    connection_send_bytes(connection, &wire);
}

/* Serves the input until the turn is over, and holds the rest. Nothing else may be held. */
static void take_turn(Connection *connection, Span input) {
    Hub *hub = connection->hub;
    int64_t end_ns = hub->clock.read_ns + hub->turn_ns;
    uint64_t moves = core_stats(hub->core)->moves;
    bool had_websocket = connection->websocket;
    for (int steps = 0; input.size && !connection->starved && !is_blocked(connection); steps++) {
        if (steps >= SHORTEST_TURN && (int64_t)uv_hrtime() > end_ns) break;
        if (connection->transport == TRANSPORT_UNKNOWN)
            connection->starved = !step_unknown(connection, &input);
        else if (connection->transport == TRANSPORT_HTTP)
            connection->starved = !step_http(connection, &input);
        else if (connection->websocket && !had_websocket)
            break; /* the rest is frames */
        else
            step_line(connection, &input);
    }
    hub_note_moves(hub, connection->arrived_ns, core_stats(hub->core)->moves - moves);
    if (!had_websocket)
        hold(connection, input);
    else if (input.size)
        buf_add(&connection->held, input.data, input.size);
}

static void serve_held(Connection *connection) {
    Buf held = connection->held;
    connection->held = (Buf){0};
    take_turn(connection, (Span){held.data, held.size});
    buf_free(&held);
}

static void wait_for_turn(Connection *connection) {
    List *waiting = &connection->hub->waiting;
    if (!list_holds(waiting, &connection->waiting_link))
        list_append(waiting, &connection->waiting_link);
}

/* Decides what comes next for the connection. It does not call into the core. */
static void settle(Connection *connection) {
    stream_pause(connection->stream, connection->held.size > MOST_HELD_BYTES);
    if (is_blocked(connection)) return;
    if (connection->held.size && !connection->starved)
        wait_for_turn(connection);
    else if (connection->ended)
        connection_close_later(connection, ERROR_NONE);
}

/* It may close any connection. */
static void count_turn(Hub *hub) {
    if (++hub->turns == MOST_TURNS_IN_A_BATCH) hub->end_batch(hub);
}

/* The stream's events */

static void on_received(void *owner, const char *bytes, size_t size) {
    Connection *connection = owner;
    Hub *hub = connection->hub;
    if (connection->ended || connection->closing) return;
    connection->arrived_ns = hub_read_time(hub);
    bool again = connection->read_pass == hub->pass;
    bool queued = again || list_holds(&hub->waiting, &connection->waiting_link);
    connection->read_pass = hub->pass;
    connection->starved = false;
    if (queued || connection->held.size || connection->websocket) {
        hold(connection, (Span){bytes, size});
        if (!queued) serve_held(connection);
    } else {
        take_turn(connection, (Span){bytes, size});
    }
    settle(connection);
    if (again) { /* libuv would go on reading for as long as there is more */
        stream_pause(connection->stream, true);
        wait_for_turn(connection);
    }
    count_turn(hub);
}

static void on_ended(void *owner) {
    Connection *connection = owner;
    hub_read_time(connection->hub);
    connection->ended = true;
    connection->starved = false;
    bool unfinished = connection->held.size || connection->framer.partial.size;
    bool lines =
        connection->transport == TRANSPORT_UNKNOWN || connection->transport == TRANSPORT_LINES;
    if (unfinished && lines) buf_add_char(&connection->held, '\n');
    /* Leaving at once keeps a seeker who has gone from being paired later in this pass. */
    bool owed = connection->session && core_session_backlog(connection->session);
    if (unfinished || owed || is_blocked(connection))
        settle(connection);
    else
        connection_close_now(connection);
}

static void on_drained(void *owner) { settle(owner); }

static void on_failed(void *owner, StreamFailure failure, const char *cause) {
    static const Drop drops[] = {[STREAM_BROKEN] = DROP_RESET,
                                 [STREAM_TIMED_OUT] = DROP_DEAD_PEER,
                                 [STREAM_TLS_FAILED] = DROP_TLS,
                                 [STREAM_OVERFLOWED] = DROP_SLOW_READER};
    Connection *connection = owner;
    Hub *hub = connection->hub;
    hub_read_time(hub);
    hub->metrics.drops[drops[failure]]++;
    log_event(&hub->log, failure == STREAM_BROKEN ? LOG_DEBUG : LOG_INFO,
              "dropped a connection (%s): %s", drop_code(drops[failure]), cause);
    if (connection->session && failure != STREAM_BROKEN) /* a reset is how many programs end */
        core_note_error(connection->session, drop_code(drops[failure]), cause);
    if (connection->session) core_link_failed(hub->core, connection->session);
    connection_free(connection);
}

/* The hub's side */

static void admit_extra(Connection *connection) {
    Hub *hub = connection->hub;
    connection->extra = true;
    hub->extras++;
    if (hub->now.ms >= hub->next_full_warning_ms) {
        hub->next_full_warning_ms = hub->now.ms + FULL_WARNING_GAP_MS;
        log_event(&hub->log, LOG_WARN, "refusing connections: the limit is %zu",
                  hub->metrics.connection_limit);
    }
    if (hub->net.streams.count < hub->descriptor_limit) {
        heap_set(&hub->deadlines, &connection->deadline, hub->now.ms + REFUSAL_WAIT_MS);
        return;
    }
    connection_refuse_extra(connection);
    stream_abort(connection->stream);
    connection_free(connection);
}

void serve_accept(Hub *hub, uv_stream_t *listener) {
    static const StreamEvents events = {
        .received = on_received, .ended = on_ended, .drained = on_drained, .failed = on_failed};
    hub_read_time(hub);
    Connection *connection = mem_alloc(sizeof *connection);
    connection->hub = hub;
    connection->framer.limit = LIMIT_LINE_BYTES;
    connection->stream = stream_accept(&hub->net, listener, hub->tls, &events, connection);
    list_append(&hub->connections, &connection->link);
    hub->metrics.connections[TRANSPORT_UNKNOWN]++;
    hub->metrics.accepted++;
    if (hub->connections.count - hub->extras > hub->metrics.connection_limit ||
        hub->net.streams.count >= hub->descriptor_limit) {
        admit_extra(connection);
        return;
    }
    Address peer = stream_peer(connection->stream);
    log_event(&hub->log, LOG_DEBUG, "connection from %s", peer.host);
    connection->session = core_connect(hub->core, connection, peer.host);
}

void serve_waiting(Hub *hub) {
    for (size_t turns = hub->waiting.count; turns && hub->waiting.first; turns--) {
        Connection *connection = LIST_ITEM(hub->waiting.first, Connection, waiting_link);
        list_remove(&hub->waiting, &connection->waiting_link);
        hub_read_time(hub);
        serve_held(connection);
        settle(connection);
        count_turn(hub);
    }
    for (HeapNode *due; (due = heap_first(&hub->deadlines)) && due->due_ms <= hub->now.ms;) {
        Connection *connection = CONTAINER_OF(due, Connection, deadline);
        heap_cancel(&hub->deadlines, due);
        if (connection->transport == TRANSPORT_UNKNOWN)
            connection_refuse_extra(connection);
        else
            connection_close_later(connection, ERROR_NONE);
    }
}

bool serve_output(Hub *hub) {
    for (Output output; core_take_output(hub->core, &output);) {
        Connection *connection = output.owner;
        if (output.is_echo && !connection->echo)
            connection->echo = echoes_hold(&hub->echoes, connection, &output.lines, hub->now.ms);
        else
            connection_send_lines(connection, &output.lines);
        if (output.closed)
            connection_close_later(connection, output.closed);
        else
            settle(connection);
    }
    for (Connection *connection; (connection = echoes_overdue(&hub->echoes, hub->now.ms));)
        connection_send_echo(connection);
    bool closed_any = hub->leaving.count;
    LIST_EACH(connection, &hub->leaving, Connection, leaving_link) connection_close_now(connection);
    return closed_any;
}

void serve_no_more(Hub *hub) {
    LIST_EACH(connection, &hub->connections, Connection, link) {
        connection->session = NULL;
        connection_close_now(connection);
    }
    stream_abort_closing(&hub->net);
}
