/* Tic-Tac-Two's geometry as bit masks, for the solver and the fast playouts, which cannot afford
 * the lettered moves of the rules. Grid places count from 0. Tests hold both to the rules. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The top left cell of the grid. */
static inline int bits_corner(int grid) { return grid / 3 * 5 + grid % 3; }

/* The nine squares of the grid with that corner, from board cells; and back. */
static inline unsigned bits_squares(uint32_t cells, int corner) {
    cells >>= corner;
    return (cells & 07) | (cells >> 2 & 070) | (cells >> 4 & 0700);
}

static inline uint32_t bits_cells(unsigned squares, int corner) {
    return ((squares & 07) | (squares & 070) << 2 | (squares & 0700) << 4) << corner;
}

/* A bit for each place that the grid can slide to. */
static inline unsigned bits_neighbours(int grid) {
    static const uint16_t places[9] = {0032, 0075, 0062, 0323, 0757, 0626, 0230, 0570, 0260};
    return places[grid];
}

static inline bool bits_several(uint32_t bits) { return bits & (bits - 1); }
