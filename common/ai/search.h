/* Looks ahead for a forced result, with no table and no knowledge of the game beyond its rules. */
#pragma once

#include "common/base/rng.h"
#include "common/rules/game.h"

enum { SEARCH_MAX_DEPTH = 12 };

/* How far to look: `depth` plies, or the most that fit in trying `work` moves, but at least one. */
typedef struct {
    int depth;
    int64_t work;
} SearchLimit;

/* The quickest win in sight, or else a move that is not seen to lose, or else the slowest loss.
 * Each of the moves that are equally good is as likely. */
Move search_choose(const Game *game, const Position *position, SearchLimit limit, Rng *rng);

/* The position's value, as value.h defines it, if a forced result is in sight; or else 0. */
int search_value(const Game *game, const Position *position, SearchLimit limit);
