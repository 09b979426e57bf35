/* WebSocket as a filter between frames and lines, so that all above it is shared with TCP. No
 * sockets: what must go to the peer is appended to `wire`. Between messages it holds a few dozen
 * bytes. The holder calls websocket_free. */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

typedef struct WebSocket WebSocket;
typedef enum { WEBSOCKET_SERVER, WEBSOCKET_CLIENT } WebSocketRole;

/* Appends a client's handshake. */
void websocket_request(const char *host, const char *path, Buf *wire);
/* Appends the response that completes the handshake, unless the key is malformed. */
bool websocket_accept(const char *key, Buf *wire);

WebSocket *websocket_new(WebSocketRole role);
void websocket_free(WebSocket *socket);

/* Appends each message to `lines` as one line, as its bytes come, so the length is the framer's to
 * limit. False once the peer has closed or broken the protocol. */
bool websocket_receive(WebSocket *socket, Span input, Buf *lines, Buf *wire);

/* Sends each line as one text message, unless it is closed. */
void websocket_send(WebSocket *socket, Span lines, Buf *wire);

typedef enum {
    WEBSOCKET_GOING_AWAY = 1001,
    WEBSOCKET_REFUSED = 1008,
    WEBSOCKET_TOO_BIG = 1009,
} WebSocketClose;

/* Does nothing if it is already closed. The reason has at most 123 bytes. */
void websocket_close(WebSocket *socket, WebSocketClose code, const char *reason, Buf *wire);
