#include "common/net/websocket.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <wslay/wslay.h>

#include "common/base/rng.h"

enum {
    NONCE_BYTES = 16,
    KEY_CHARACTERS = 24,
    MASK_BYTES = 4,
    LONGEST_HEAD = 2 + 8 + MASK_BYTES,
    FINAL_BIT = 0x80,
    MASKED_BIT = 0x80,
};

struct WebSocket {
    /* wslay's state takes 9 KiB, so it is kept only while a message is partly read. */
    wslay_event_context_ptr reader;
    uint64_t unfinished_bytes; /* taken by the reader, and in no frame that it has finished */
    uint64_t frame_bytes;      /* of the frame being read, with its head */
    bool in_control_frame, in_message, closed;
    WebSocketRole role;
    Rng masks; /* a client's */
    /* Borrowed for the length of one call */
    Span input;
    Buf *lines, *wire;
};

/* The handshake */

void websocket_request(const char *host, const char *path, Buf *wire) {
    unsigned char nonce[NONCE_BYTES], key[KEY_CHARACTERS + 1];
    rng_system_bytes(nonce, sizeof nonce);
    EVP_EncodeBlock(key, nonce, sizeof nonce);
    buf_printf(wire,
               "GET %s HTTP/1.1\r\nHost: %s\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
               "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n\r\n",
               path, host, key);
}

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

WebSocket *websocket_new(WebSocketRole role) {
    WebSocket *socket = mem_alloc(sizeof *socket);
    socket->role = role;
    if (role == WEBSOCKET_CLIENT) socket->masks.state = rng_system_seed();
    return socket;
}

void websocket_free(WebSocket *socket) {
    if (socket && socket->reader) wslay_event_context_free(socket->reader);
    free(socket);
}

/* How many bytes a frame's head has for this length, beyond its first two. */
static int length_bytes(uint64_t size) { return size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8; }

static void make_mask(WebSocket *socket, void *mask) {
    memcpy(mask, &(uint64_t){rng_next(&socket->masks)}, MASK_BYTES);
}

/* Reading, and the answers to pings and closes, which are wslay's work */

static ssize_t pull(wslay_event_context_ptr reader, uint8_t *out, size_t size, int flags UNUSED,
                    void *context) {
    WebSocket *socket = context;
    Span *input = &socket->input;
    if (!input->size) {
        wslay_event_set_error(reader, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    if (size > input->size) size = input->size;
    memcpy(out, input->data, size);
    *input = (Span){input->data + size, input->size - size};
    socket->unfinished_bytes += size;
    return (ssize_t)size;
}

static ssize_t push(wslay_event_context_ptr reader UNUSED, const uint8_t *bytes, size_t size,
                    int flags UNUSED, void *context) {
    buf_add(((WebSocket *)context)->wire, bytes, size);
    return (ssize_t)size;
}

static int on_mask(wslay_event_context_ptr reader UNUSED, uint8_t *mask, size_t size UNUSED,
                   void *context) {
    make_mask(context, mask);
    return 0;
}

/* wslay refuses a length in more bytes than it needs, so the head's size follows from it. */
static void on_frame(wslay_event_context_ptr reader UNUSED,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *context) {
    WebSocket *socket = context;
    socket->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
    socket->in_message |= !socket->in_control_frame;
    socket->frame_bytes = frame->payload_length + 2 + length_bytes(frame->payload_length) +
                          (socket->role == WEBSOCKET_SERVER ? MASK_BYTES : 0);
}

static void on_chunk(wslay_event_context_ptr reader UNUSED,
                     const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *context) {
    WebSocket *socket = context;
    if (socket->in_control_frame) return;
    Buf *lines = socket->lines;
    buf_add(lines, chunk->data, chunk->data_length);
    /* A message may span lines. To JSON a CR is just what an LF is, and it ends no line. */
    for (size_t i = lines->size - chunk->data_length; i < lines->size; i++)
        if (lines->data[i] == '\n') lines->data[i] = '\r';
}

static void on_frame_end(wslay_event_context_ptr reader UNUSED, void *context) {
    WebSocket *socket = context;
    socket->unfinished_bytes -= socket->frame_bytes;
}

static void on_message(wslay_event_context_ptr reader UNUSED,
                       const struct wslay_event_on_msg_recv_arg *message, void *context) {
    WebSocket *socket = context;
    if (wslay_is_ctrl_frame(message->opcode)) return;
    buf_add_char(socket->lines, '\n');
    socket->in_message = false;
}

static void start_reader(WebSocket *socket) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = pull,
        .send_callback = push,
        .genmask_callback = on_mask,
        .on_frame_recv_start_callback = on_frame,
        .on_frame_recv_chunk_callback = on_chunk,
        .on_frame_recv_end_callback = on_frame_end,
        .on_msg_recv_callback = on_message,
    };
    if (socket->role == WEBSOCKET_SERVER)
        CHECK(!wslay_event_context_server_init(&socket->reader, &callbacks, socket));
    else
        CHECK(!wslay_event_context_client_init(&socket->reader, &callbacks, socket));
    wslay_event_config_set_no_buffering(socket->reader, 1);
}

bool websocket_receive(WebSocket *socket, Span input, Buf *lines, Buf *wire) {
    if (socket->closed) return false;
    if (!socket->reader) start_reader(socket);
    socket->input = input;
    socket->lines = lines;
    socket->wire = wire;
    bool sound = !wslay_event_recv(socket->reader);
    CHECK(!wslay_event_send(socket->reader));
    socket->closed = !sound || !wslay_event_want_read(socket->reader);
    if (!socket->unfinished_bytes && !socket->in_message) {
        wslay_event_context_free(socket->reader);
        socket->reader = NULL;
    }
    return !socket->closed;
}

/* Writing, which needs no state */

static void add_frame(WebSocket *socket, int opcode, Span payload, Buf *wire) {
    bool masked = socket->role == WEBSOCKET_CLIENT;
    int extra = length_bytes(payload.size);
    char *at = buf_reserve(wire, LONGEST_HEAD + payload.size);
    *at++ = (char)(FINAL_BIT | opcode);
    *at++ = (char)((masked ? MASKED_BIT : 0) | (!extra ? payload.size : extra == 2 ? 126 : 127));
    while (extra--) *at++ = (char)((uint64_t)payload.size >> 8 * extra);
    const char *mask = at;
    if (masked) {
        make_mask(socket, at);
        at += MASK_BYTES;
    }
    memcpy(at, payload.data, payload.size);
    for (size_t i = 0; masked && i < payload.size; i++)
        at[i] = (char)(at[i] ^ mask[i % MASK_BYTES]);
    buf_end_at(wire, at + payload.size);
}

void websocket_send(WebSocket *socket, Span lines, Buf *wire) {
    if (socket->closed) return;
    buf_grow(wire, lines.size + 2 * (size_t)LONGEST_HEAD);
    for (const char *end; lines.size && (end = memchr(lines.data, '\n', lines.size));) {
        size_t size = (size_t)(end - lines.data);
        add_frame(socket, WSLAY_TEXT_FRAME, (Span){lines.data, size}, wire);
        lines = (Span){end + 1, lines.size - size - 1};
    }
}

void websocket_close(WebSocket *socket, WebSocketClose code, const char *reason, Buf *wire) {
    if (socket->closed) return;
    socket->closed = true;
    Buf payload = {0};
    buf_printf(&payload, "%c%c%s", code >> 8, code & 0xff, reason);
    add_frame(socket, WSLAY_CONNECTION_CLOSE, (Span){payload.data, payload.size}, wire);
    buf_free(&payload);
}
