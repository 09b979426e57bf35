/* The estimating half of the search: plain Monte Carlo tree search (UCT) with uniformly random
 * playouts. It is also the yardstick `mcts:N`, which must play the same moves in every release:
 * docs/solution.md has its algorithm, and a test pins its moves. */
#pragma once

#include "common/base/rng.h"
#include "common/rules/game.h"

typedef struct {
    const Game *game;
    const Position *position;
    int plies_left;    /* after them, the game is drawn */
    float exploration; /* UCT's constant, for scores from 0 to 1 */
    /* It stops at whichever it reaches first. Work is in units of about a move's worth. */
    int playouts;
    int64_t work;
} Mcts;

typedef struct {
    Move move;
    float score; /* the mean of the playouts that began with it, for its mover */
} Favourite;

/* The most visited of the moves, which are all or some of the legal ones. */
Favourite mcts_choose(const Mcts *mcts, const Move *moves, int count, Rng *rng);
