#include "server/net/websocket.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <wslay/wslay.h>

enum { KEY_CHARACTERS = 24 };

struct WebSocket {
    wslay_event_context_ptr frames;
    bool in_control_frame;
    /* Borrowed for the length of one call */
    Span input;
    Buf *lines, *wire;
};

bool websocket_accept(const char *key, Buf *wire) {
    unsigned char nonce[KEY_CHARACTERS], hash[SHA_DIGEST_LENGTH], answer[2 * SHA_DIGEST_LENGTH];
    if (strlen(key) != KEY_CHARACTERS ||
        EVP_DecodeBlock(nonce, (const unsigned char *)key, KEY_CHARACTERS) < 0)
        return false;
    char salted[64];
    int size = snprintf(salted, sizeof salted, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    SHA1((const unsigned char *)salted, (size_t)size, hash);
    EVP_EncodeBlock(answer, hash, sizeof hash);
    buf_printf(wire,
               "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
               "Sec-WebSocket-Accept: %s\r\n\r\n",
               answer);
    return true;
}

static ssize_t pull(wslay_event_context_ptr frames, uint8_t *out, size_t size, int flags UNUSED,
                    void *context) {
    Span *input = &((WebSocket *)context)->input;
    if (!input->size) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    if (size > input->size) size = input->size;
    memcpy(out, input->data, size);
    *input = (Span){input->data + size, input->size - size};
    return (ssize_t)size;
}

static ssize_t push(wslay_event_context_ptr frames UNUSED, const uint8_t *bytes, size_t size,
                    int flags UNUSED, void *context) {
    buf_add(((WebSocket *)context)->wire, bytes, size);
    return (ssize_t)size;
}

static void on_frame(wslay_event_context_ptr frames UNUSED,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    ((WebSocket *)context)->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
}

static void on_chunk(wslay_event_context_ptr frames UNUSED,
                     const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context) {
    WebSocket *socket = context;
    if (socket->in_control_frame) return;
    Buf *lines = socket->lines;
    buf_add(lines, chunk->data, chunk->data_length);
    /* A message may span lines. To JSON a CR is just what an LF is, and it ends no line. */
    for (size_t i = lines->size - chunk->data_length; i < lines->size; i++)
        if (lines->data[i] == '\n') lines->data[i] = '\r';
}

static void on_message(wslay_event_context_ptr frames UNUSED,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    if (!wslay_is_ctrl_frame(message->opcode)) buf_add_char(((WebSocket *)context)->lines, '\n');
}

WebSocket *websocket_new(void) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = pull,
        .send_callback = push,
        .on_frame_recv_start_callback = on_frame,
        .on_frame_recv_chunk_callback = on_chunk,
        .on_msg_recv_callback = on_message,
    };
    WebSocket *socket = mem_alloc(sizeof *socket);
    CHECK(!wslay_event_context_server_init(&socket->frames, &callbacks, socket));
    wslay_event_config_set_no_buffering(socket->frames, 1);
    return socket;
}

void websocket_free(WebSocket *socket) {
    if (socket) wslay_event_context_free(socket->frames);
    free(socket);
}

static void flush(WebSocket *socket, Buf *wire) {
    socket->wire = wire;
    CHECK(!wslay_event_send(socket->frames));
}

bool websocket_receive(WebSocket *socket, Span input, Buf *lines, Buf *wire) {
    socket->input = input;
    socket->lines = lines;
    bool sound = !wslay_event_recv(socket->frames);
    flush(socket, wire);
    return sound && wslay_event_want_read(socket->frames);
}

void websocket_send(WebSocket *socket, Span lines, Buf *wire) {
    for (const char *end; lines.size && (end = memchr(lines.data, '\n', lines.size));) {
        size_t size = (size_t)(end - lines.data);
        struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)lines.data, size};
        CHECK(wslay_event_queue_msg(socket->frames, &message) != WSLAY_ERR_NOMEM);
        lines = (Span){end + 1, lines.size - size - 1};
    }
    flush(socket, wire);
}

void websocket_close(WebSocket *socket, WebSocketClose code, const char *reason, Buf *wire) {
    wslay_event_queue_close(socket->frames, code, (const uint8_t *)reason, strlen(reason));
    flush(socket, wire);
}
