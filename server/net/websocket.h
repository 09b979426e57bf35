/* WebSocket as a filter between frames and lines, so that all above it is shared with TCP. No
 * sockets: what must go to the peer is appended to `wire`. The holder calls websocket_free. */
#pragma once

#include "proto/framer.h"

typedef struct WebSocket WebSocket;

/* Appends the response that completes the handshake, unless the key is malformed. */
bool websocket_accept(const char *key, Buf *wire);

WebSocket *websocket_new(void);
void websocket_free(WebSocket *socket);

/* Appends each message to `lines` as one line, as its bytes come, so the length is the framer's to
 * limit. False once the peer has closed or broken the protocol. */
bool websocket_receive(WebSocket *socket, Span input, Buf *lines, Buf *wire);

/* Sends each line as one text message. */
void websocket_send(WebSocket *socket, Span lines, Buf *wire);

typedef enum {
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_REFUSED = 1008,
    WEBSOCKET_TOO_BIG = 1009,
} WebSocketClose;

/* Does nothing if it is already closed. */
void websocket_close(WebSocket *socket, WebSocketClose code, const char *reason, Buf *wire);
