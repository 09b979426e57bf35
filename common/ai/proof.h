/* The exact half of the search: proves what moves are worth by alpha-beta with a transposition
 * table, with no knowledge of the game beyond its rules. */
#pragma once

#include "common/rules/game.h"

enum { PROOF_MAX_DEPTH = 100 };

/* The worst and the best that a move's value can be, as value.h defines and orders values. It is
 * proved once they meet. */
typedef struct {
    Move move;
    int floor, ceiling;
} Bounds;

static inline Bounds bounds_unknown(Move move) { return (Bounds){move, -1, 1}; }
static inline bool bounds_meet(Bounds bounds) { return bounds.floor == bounds.ceiling; }

typedef struct {
    const Game *game;
    const Position *position;
    int plies_left;  /* after them, the game is drawn */
    int depth;       /* the most plies to look ahead */
    int64_t work;    /* the most moves to try */
    bool every_move; /* go on after the quickest win has been found */
} Proof;

/* Narrows the bounds of the moves, a ply deeper each time, for as long as the limits allow. */
void proof_narrow(const Proof *proof, Bounds *moves, int count);
