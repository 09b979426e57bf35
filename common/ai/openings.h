/* Start positions for tournaments: a few plies in, drawn with perfect play, with seat 1 to move and
 * room for both seats to go wrong. */
#pragma once

#include "common/ai/table.h"

enum { OPENINGS_MAX = 100 };

/* Writes up to `count` openings, which is at most OPENINGS_MAX, and returns how many: fewer only if
 * the game has no more (tic-tac-toe has a handful), and at least 1. No two are mirror images or
 * differ only in their letters. A seed always gives the same list, and a longer list starts with
 * the shorter. Takes some milliseconds; needs a table if table_needed(game). */
int openings_choose(const Game *game, const Table *table, uint64_t seed, int count,
                    Position *openings);
