#include "proto/framer.h"

#include "common/base/text.h"

void framer_free(Framer *framer) {
    buf_free(&framer->partial);
    framer->handed_out = false;
}

/* Returns whether anything but blanks is left. */
static bool tidy(Span *line) {
    if (line->size >= 3 && !memcmp(line->data, "\xef\xbb\xbf", 3))
        *line = (Span){line->data + 3, line->size - 3};
    for (size_t i = 0; i < line->size; i++)
        if (!text_is_blank(line->data[i])) return true;
    return false;
}

FramerStatus framer_next(Framer *framer, Span *input, Span *line) {
    for (;;) {
        if (framer->handed_out) framer_free(framer);
        if (!input->size) return FRAMER_MORE;
        const char *end = memchr(input->data, '\n', input->size);
        *line = (Span){input->data, end ? (size_t)(end - input->data) : input->size};
        size_t taken = line->size + (end != NULL);
        *input = (Span){input->data + taken, input->size - taken};
        if (framer->partial.size + line->size > framer->limit + 1) return FRAMER_TOO_LONG;
        if (!end || framer->partial.size) {
            buf_add(&framer->partial, line->data, line->size);
            *line = (Span){framer->partial.data, framer->partial.size};
            framer->handed_out = end != NULL;
        }
        if (line->size && line->data[line->size - 1] == '\r') line->size--;
        if (line->size > framer->limit) return FRAMER_TOO_LONG;
        if (end && tidy(line)) return FRAMER_LINE;
    }
}
