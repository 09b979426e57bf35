/* Unsigned numbers and runs of bytes in a compact stored form: seven bits a byte, low bits first,
 * with the top bit set on all but the last. */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

static inline void varint_add(Buf *out, uint64_t value) {
    char *at = buf_reserve(out, 10);
    for (; value >= 0x80; value >>= 7) *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buf_end_at(out, at);
}

static inline void varint_add_run(Buf *out, Span run) {
    varint_add(out, run.size);
    buf_add(out, run.data, run.size);
}

/* These take from the front of *input, and return false if it is cut short or the number is over
 * 56 bits, which leaves room for sums. */
static inline bool varint_take(Span *input, int64_t *value) {
    *value = 0;
    for (int shift = 0; shift < 56 && input->size; shift += 7) {
        uint8_t byte = (uint8_t)*input->data++;
        input->size--;
        *value |= (int64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return true;
    }
    return false;
}

static inline bool varint_take_run(Span *input, Span *run) {
    int64_t size;
    if (!varint_take(input, &size) || (size_t)size > input->size) return false;
    *run = (Span){input->data, (size_t)size};
    *input = (Span){input->data + size, input->size - (size_t)size};
    return true;
}
