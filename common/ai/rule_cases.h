/* Positions that put a game's rules to the test, found with no knowledge of the game.
 *
 * Many games are played out, and whatever can be told of a position from the outside is a trait:
 * how it ended, along which line, which move is refused and why, which cells a move changes. Each
 * trait keeps the simplest position that has it, so a rare case weighs as much as a common one. */
#pragma once

#include "common/rules/game.h"

enum { RULE_CASES_MAX = 20000 };

typedef struct {
    Position position;
    int pieces, ply; /* on the board, and from the start; fewer are simpler, pieces first */
} RuleCase;

/* Gives different positions that play can reach, finished ones among them, with the simplest first.
 * Returns how many. They depend only on the game and the seed. */
int rule_cases_choose(const Game *game, uint64_t seed, RuleCase cases[RULE_CASES_MAX]);
