/* The eight ways to turn and mirror a square board. Symmetry 0 changes nothing. */
#pragma once

#include <stdint.h>

enum { SYMMETRIES = 8 };

/* Where a cell goes, in reading order. The first four serve for a board that is not square too. */
static inline int symmetry_cell(int symmetry, int rows, int columns, int cell) {
    int row = cell / columns, column = cell % columns;
    if (symmetry & 1) row = rows - 1 - row;
    if (symmetry & 2) column = columns - 1 - column;
    return symmetry & 4 ? column * columns + row : row * columns + column;
}

/* The same for a set of cells, a bit for each, on a board with `side` cells to an edge. */
static inline uint32_t symmetry_apply(int symmetry, int side, uint32_t cells) {
    uint32_t image = 0;
    for (; cells; cells &= cells - 1)
        image |= 1u << symmetry_cell(symmetry, side, side, __builtin_ctz(cells));
    return image;
}
