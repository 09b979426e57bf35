#pragma once

#include "common/rules/game.h"

/* The same number for positions that look the same once the board is turned or mirrored. It goes
 * by the scene, so it ignores the names of pieces and whose move it is. */
uint64_t shape_of(const Game *game, const Position *position);
