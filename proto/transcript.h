/* The short text form in which people read and type a whole game:
 *
 *     game: tictactwo
 *     player 1: ann
 *     player 2: bob
 *     moves: A2 c6 D5 b8 m1
 *     result: 1-0 resigned
 *
 * docs/playing.md describes the form. */
#pragma once

#include "common/rules/match.h"

enum { TRANSCRIPT_TEXT_LIMIT = 64 * 1024 }; /* bytes: what to pass to files_read */

void transcript_write(const Match *match, Buf *out);

/* Reads `size` bytes into a match that has started, and whose names are printable or NULL. The
 * fault names the line and the cause, and leaves nothing to free. */
bool transcript_read(const char *text, size_t size, Match *match, Fault *fault);
