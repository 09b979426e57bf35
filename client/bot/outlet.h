/* Writes to a descriptor that others share, such as standard error, without ever waiting for its
 * reader and without making it non-blocking. What cannot go yet is queued; past
 * OUTLET_LIMIT_BYTES it is dropped, and a line says how much. The holder calls outlet_close, and
 * keeps the struct until the loop has run out. */
#pragma once

#include <stdbool.h>
#include <uv.h>

#include "common/base/buf.h"

enum { OUTLET_LIMIT_BYTES = 8 * 1024 * 1024 };

typedef struct {
    int file;
    uv_timer_t retry;
    Buf queue;
    size_t dropped;
} Outlet;

void outlet_open(Outlet *outlet, uv_loop_t *loop, int file);
void outlet_write(Outlet *outlet, const char *bytes, size_t size);
/* Writes one line, as printable text. */
void outlet_say(Outlet *outlet, const char *format, ...) PRINTF_LIKE(2, 3);

/* Blocks while the reader is still taking what is queued. */
void outlet_close(Outlet *outlet);
