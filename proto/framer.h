/* Cuts a stream of bytes into lines of bounded length. Whole lines are handed out in place; only
 * an unfinished one is copied, so an idle connection holds no memory. The holder calls framer_free.
 */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"

typedef struct {
    size_t limit; /* bytes in a line, without its end; the only field to set */
    Buf partial;
    bool handed_out;
} Framer;

typedef enum { FRAMER_MORE, FRAMER_LINE, FRAMER_TOO_LONG } FramerStatus;

/* Takes bytes from the front of *input until it has a line that is not blank. The line lacks its
 * LF or CRLF and any byte-order mark, is not NUL-terminated, and is valid until the next call.
 * Call again until FRAMER_MORE. After FRAMER_TOO_LONG the stream cannot go on. */
FramerStatus framer_next(Framer *framer, Span *input, Span *line);

void framer_free(Framer *framer);
