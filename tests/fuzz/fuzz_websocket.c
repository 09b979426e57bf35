/* Frames give the same messages in one piece as in many. The first byte is the size of a piece. */
#include "common/net/websocket.h"

static Buf read_messages(const char *frames, size_t size, size_t step) {
    WebSocket *socket = websocket_new(WEBSOCKET_SERVER);
    Buf lines = {0}, wire = {0};
    bool open = true;
    for (size_t at = 0; at < size && open; at += step) {
        Span piece = {frames + at, size - at < step ? size - at : step};
        open = websocket_receive(socket, piece, &lines, &wire);
    }
    /* How much of a broken message was passed on depends on the pieces. It never ends a line. */
    while (lines.size && lines.data[lines.size - 1] != '\n') buf_truncate(&lines, lines.size - 1);
    websocket_send(socket, (Span){lines.data, lines.size}, &wire);
    websocket_close(socket, WEBSOCKET_GOING_AWAY, "", &wire);
    websocket_free(socket);
    buf_free(&wire);
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    const char *frames = (const char *)data + 1;
    Buf whole = read_messages(frames, size - 1, size);
    Buf pieces = read_messages(frames, size - 1, data[0] + 1U);
    CHECK(whole.size == pieces.size && !memcmp(buf_text(&whole), buf_text(&pieces), whole.size));
    buf_free(&whole);
    buf_free(&pieces);
    return 0;
}
