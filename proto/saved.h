/* Files of games: a line of JSON for each, as `simulate --save` writes them, or one transcript. */
#pragma once

#include "common/rules/match.h"

/* `fault` is the kind of fault by which the loser forfeited, which the match's `why` describes; or
 * NULL. */
void saved_write(const Match *match, const char *fault, Buf *out);

/* Reads a game from a file of either form; "-" is standard input. From lines of JSON it takes the
 * match with that number, or with 0 the first. The caller calls match_free if it succeeds. */
bool saved_read(const char *path, int64_t number, Match *match, Fault *fault);
