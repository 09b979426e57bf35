/* A stream gives the same lines in one piece as in many. The first byte is the size of a piece. */
#include "proto/framer.h"

enum { LIMIT = 24 };

static void keep(Buf *lines, Span line) {
    CHECK(line.size && line.size <= LIMIT && !memchr(line.data, '\n', line.size));
    buf_add(lines, line.data, line.size);
    buf_add_char(lines, '\n');
}

static Buf cut(const char *stream, size_t size, size_t step) {
    Framer framer = {.limit = LIMIT};
    FramerStatus status = FRAMER_MORE;
    Buf lines = {0};
    Span line;
    for (size_t at = 0; at < size && status == FRAMER_MORE; at += step) {
        Span input = {stream + at, size - at < step ? size - at : step};
        while ((status = framer_next(&framer, &input, &line)) == FRAMER_LINE) keep(&lines, line);
    }
    if (status == FRAMER_MORE && framer_next(&framer, &(Span){"\n", 1}, &line) == FRAMER_LINE)
        keep(&lines, line);
    buf_add_int(&lines, status);
    framer_free(&framer);
    return lines;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!size) return 0;
    const char *stream = (const char *)data + 1;
    Buf whole = cut(stream, size - 1, size), pieces = cut(stream, size - 1, data[0] + 1U);
    CHECK(whole.size == pieces.size && !memcmp(whole.data, pieces.data, whole.size));
    buf_free(&whole);
    buf_free(&pieces);
    return 0;
}
