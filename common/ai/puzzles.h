/* Proved positions to test a player with, graded by how far it has to look. */
#pragma once

#include "common/ai/table.h"

enum { PUZZLES_MAX_DEPTH = 20, PUZZLES_MAX_EACH = 200 };

/* A position from a random game in which at least half of the moves throw away its value. A search
 * of `depth` plies always finds a right one: at an odd depth there is a win in that many plies, and
 * at an even one a draw, with every wrong move losing within that many. */
typedef struct {
    Position position;
    int depth;
} Puzzle;

/* Writes up to `each` different puzzles of every depth from 1 to `max_depth`, the shallow ones
 * first, and returns how many. It needs the table if table_needed. A seed always gives the same
 * ones. */
int puzzles_choose(const Game *game, const Table *table, uint64_t seed, int max_depth, int each,
                   Puzzle *puzzles);
