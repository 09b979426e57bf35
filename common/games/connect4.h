/* How Four in a Row lays out a position, which its playouts read too. A set of cells has seven bits
 * for each column, from the bottom up. The seventh is always clear, so that no line runs on into
 * the next column. */
#pragma once

#include "common/rules/game.h"

typedef POSITION_STRUCT { uint64_t discs[2]; /* by seat */ }
Connect4Board;

enum { CONNECT4_ROWS = 6, CONNECT4_COLUMNS = 7, CONNECT4_STRIDE = 7 };
#define CONNECT4_COLUMN UINT64_C(0x3f) /* the first */
#define CONNECT4_BOTTOM UINT64_C(0x40810204081)
#define CONNECT4_CELLS (CONNECT4_BOTTOM * CONNECT4_COLUMN)

static inline Connect4Board *connect4_board(const Position *position) {
    return (Connect4Board *)position->bytes;
}

/* The bit of a cell, as scenes count them. */
static inline int connect4_bit(int cell) {
    return cell % CONNECT4_COLUMNS * CONNECT4_STRIDE + CONNECT4_ROWS - 1 - cell / CONNECT4_COLUMNS;
}

/* The lowest free cell of each column that has one. */
static inline uint64_t connect4_landings(uint64_t taken) {
    return (taken + CONNECT4_BOTTOM) & CONNECT4_CELLS;
}

/* The discs that begin four in a line, each `step` bits after the one before. */
static inline uint64_t connect4_fours(uint64_t discs, int step) {
    uint64_t pairs = discs & discs >> step;
    return pairs & pairs >> 2 * step;
}

/* The same for every direction. */
static inline uint64_t connect4_lines(uint64_t discs) {
    return connect4_fours(discs, 1) | connect4_fours(discs, CONNECT4_STRIDE - 1) |
           connect4_fours(discs, CONNECT4_STRIDE) | connect4_fours(discs, CONNECT4_STRIDE + 1);
}
