/* One client's connection: what is known of it, sending to it, and its end. Connections belong to
 * the hub; serve.h makes them and feeds their input to the core. */
#pragma once

#include "proto/framer.h"
#include "server/net/hub.h"
#include "server/net/websocket.h"

typedef struct {
    Hub *hub;
    Stream *stream;
    Session *session; /* NULL for HTTP, and for one too many */
    WebSocket *websocket;
    Framer framer;
    Buf held;   /* input not yet served; for a WebSocket, already lines */
    Echo *echo; /* output held back, if any */
    int64_t arrived_ns;
    uint64_t read_pass;
    ListLink link, waiting_link, leaving_link;
    HeapNode deadline;
    Transport transport;
    bool extra;   /* one too many */
    bool starved; /* what is held is too little to act on */
    bool ended;   /* no more input will come */
    bool closing; /* no more input is wanted */
    ErrorCode closed_by;
} Connection;

void connection_set_transport(Connection *connection, Transport transport);
/* Leaves the connection open, for HTTP. */
void connection_end_session(Connection *connection);

/* Both free what they are given. Lines follow any echo, and are framed for a WebSocket. */
void connection_send_bytes(Connection *connection, Buf *wire);
void connection_send_lines(Connection *connection, Buf *lines);
void connection_send_echo(Connection *connection);

/* These close it once this pass's output is out, and the refusals say why. */
void connection_close_later(Connection *connection, ErrorCode error);
void connection_refuse(Connection *connection, ErrorCode error, const char *message);
void connection_refuse_extra(Connection *connection);

/* Lets the stream end politely, and frees the connection. */
void connection_close_now(Connection *connection);
/* For one whose stream is gone. */
void connection_free(Connection *connection);
