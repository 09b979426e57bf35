/* Writes JSON straight into the caller's Buf, an order of magnitude faster than building a tree.
 * A NULL key writes an array's element or a whole document. Keys are not escaped; text is, and its
 * broken UTF-8 becomes U+FFFD, so the output is always valid. */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

void write_quoted(Buf *out, const char *text);

/* The writers are inlined so that a literal key is copied by a few stores of known size. */
#define WRITER static inline __attribute__((always_inline)) void

WRITER write_key(Buf *out, const char *key) {
    size_t length = key ? strlen(key) : 0;
    char *at = buf_reserve(out, length + 4);
    char last = out->size ? at[-1] : '\n';
    if (last != '{' && last != '[' && last != '\n') *at++ = ',';
    if (key) {
        *at++ = '"';
        at = mempcpy(mempcpy(at, key, length), "\":", 2);
    }
    buf_end_at(out, at);
}

/* `json` is already JSON. */
WRITER write_raw(Buf *out, const char *key, const char *json) {
    write_key(out, key);
    buf_add_text(out, json);
}

/* NULL text is written as null. */
WRITER write_text(Buf *out, const char *key, const char *text) {
    write_key(out, key);
    write_quoted(out, text);
}

WRITER write_int(Buf *out, const char *key, int64_t value) {
    write_key(out, key);
    if (value >= 0 && value <= 9)
        buf_add_char(out, (char)('0' + value));
    else
        buf_add_int(out, value);
}

/* To 12 significant digits; null if it is not finite. */
void write_real(Buf *out, const char *key, double value);

WRITER write_bool(Buf *out, const char *key, bool value) {
    write_raw(out, key, value ? "true" : "false");
}

WRITER write_null(Buf *out, const char *key) { write_raw(out, key, "null"); }
WRITER write_object(Buf *out, const char *key) { write_raw(out, key, "{"); }
WRITER write_object_end(Buf *out) { buf_add_char(out, '}'); }
WRITER write_array(Buf *out, const char *key) { write_raw(out, key, "["); }
WRITER write_array_end(Buf *out) { buf_add_char(out, ']'); }

/* A message is an object with a type, on a line of its own. */
WRITER write_message(Buf *out, const char *type) {
    buf_add_text(out, "{\"type\":\"");
    buf_add_text(out, type);
    buf_add_char(out, '"');
}

WRITER write_message_end(Buf *out) { buf_add(out, "}\n", 2); }
