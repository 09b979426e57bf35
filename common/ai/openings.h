/* Start positions for tournaments: a few plies in, with the usual first seat to move. In a solved
 * game they are drawn with perfect play and leave both seats room to go wrong. In any other, the
 * search expects a score within 4% of even. */
#pragma once

#include "common/ai/table.h"

enum { OPENINGS_MAX = 100 };

/* Writes up to `count` openings, which is at most OPENINGS_MAX, and returns how many: fewer only if
 * the game has no more, and just the usual start if it has none. No two have the same shape_of. A
 * seed always gives the same list, and a longer list starts with the shorter. It needs a table if
 * table_needed(game). It takes some milliseconds in a solved game, and up to seconds in any other.
 */
int openings_choose(const Game *game, const Table *table, uint64_t seed, int count,
                    Position *openings);

/* For tests that need thousands of starts, and play each from both seats so that it need not be
 * even: random ones that cannot be won at once, the shortest first. Otherwise as above, but with no
 * limit to `count` and no table. */
int openings_vary(const Game *game, uint64_t seed, int count, Position *openings);
