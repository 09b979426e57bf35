/* Looks a fixed number of plies ahead for a forced result, with no table and no knowledge of the
 * game beyond its rules. */
#pragma once

#include "common/base/rng.h"
#include "common/rules/game.h"

enum { SEARCH_MAX_DEPTH = 12 };

/* The quickest win within `depth` plies, or else a move that does not lose within them, or else the
 * slowest loss. Each of the moves that are equally good is as likely. */
Move search_choose(const Game *game, const Position *position, int depth, Rng *rng);
