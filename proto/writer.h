/* Writes JSON straight into the caller's Buf, an order of magnitude faster than building a tree.
 * A NULL key writes an array's element or a whole document. Keys are not escaped; text is, and its
 * broken UTF-8 becomes U+FFFD, so the output is always valid. */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

void write_quoted(Buf *out, const char *text);

/* Inlined so that the length of a literal key is known when compiling. */
static inline __attribute__((always_inline)) void write_key(Buf *out, const char *key) {
    char last = out->size ? out->data[out->size - 1] : '\n';
    if (last != '{' && last != '[' && last != '\n') buf_add_char(out, ',');
    if (!key) return;
    buf_add_char(out, '"');
    buf_add_text(out, key);
    buf_add(out, "\":", 2);
}

/* `json` is already JSON. */
static inline void write_raw(Buf *out, const char *key, const char *json) {
    write_key(out, key);
    buf_add_text(out, json);
}

/* NULL text is written as null. */
static inline void write_text(Buf *out, const char *key, const char *text) {
    write_key(out, key);
    write_quoted(out, text);
}

static inline void write_int(Buf *out, const char *key, int64_t value) {
    write_key(out, key);
    buf_add_int(out, value);
}

/* To 12 significant digits; null if it is not finite. */
void write_real(Buf *out, const char *key, double value);

static inline void write_bool(Buf *out, const char *key, bool value) {
    write_raw(out, key, value ? "true" : "false");
}

static inline void write_null(Buf *out, const char *key) { write_raw(out, key, "null"); }
static inline void write_object(Buf *out, const char *key) { write_raw(out, key, "{"); }
static inline void write_object_end(Buf *out) { buf_add_char(out, '}'); }
static inline void write_array(Buf *out, const char *key) { write_raw(out, key, "["); }
static inline void write_array_end(Buf *out) { buf_add_char(out, ']'); }

/* A message is an object with a type, on a line of its own. */
static inline void write_message(Buf *out, const char *type) {
    buf_add_text(out, "{\"type\":\"");
    buf_add_text(out, type);
    buf_add_char(out, '"');
}

static inline void write_message_end(Buf *out) { buf_add(out, "}\n", 2); }
