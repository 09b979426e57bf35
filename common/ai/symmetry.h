/* The eight ways to turn and mirror a square board. Symmetry 0 changes nothing. */
#pragma once

#include "common/rules/game.h"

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

/* The same for positions that are mirror images, or differ only in letters, turn or barred slide.
 */
static inline uint64_t symmetry_shape(const Game *game, const Position *position) {
    uint64_t least = UINT64_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        uint64_t shape = symmetry_apply(symmetry, 3, 1u << position->grid >> 1);
        for (int side = 0; side < 2; side++)
            shape = shape << GAME_MAX_SIDE * GAME_MAX_SIDE |
                    symmetry_apply(symmetry, game->side, position->cells[side]);
        if (shape < least) least = shape;
    }
    return least;
}
