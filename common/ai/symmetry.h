/* The eight ways to turn and mirror a square board. Symmetry 0 changes nothing. */
#pragma once

#include <stdint.h>

enum { SYMMETRIES = 8 };

/* Where `cells`, a bit for each in reading order, go on a board with `side` cells to an edge. */
static inline uint32_t symmetry_apply(int symmetry, int side, uint32_t cells) {
    uint32_t image = 0;
    for (; cells; cells &= cells - 1) {
        int row = __builtin_ctz(cells) / side, column = __builtin_ctz(cells) % side;
        if (symmetry & 1) row = side - 1 - row;
        if (symmetry & 2) column = side - 1 - column;
        image |= 1u << (symmetry & 4 ? column * side + row : row * side + column);
    }
    return image;
}

/* One number for all the images of two seats' cells, with the bit of a 3x3 grid's place or 0. The
 * side is at most 5. */
static inline uint64_t symmetry_shape(int side, uint32_t first, uint32_t second, unsigned place) {
    uint64_t least = UINT64_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        uint64_t shape = symmetry_apply(symmetry, 3, place);
        shape = shape << side * side | symmetry_apply(symmetry, side, first);
        shape = shape << side * side | symmetry_apply(symmetry, side, second);
        if (shape < least) least = shape;
    }
    return least;
}
