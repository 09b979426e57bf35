/* Three in a row on a 3x3 square, given as nine bits in reading order. */
#pragma once

#include "common/rules/scene.h"

/* The squares that belong to a complete line; 0 if there is none. */
static inline unsigned lines_complete(unsigned squares) {
    unsigned rows = squares & squares >> 1 & squares >> 2 & 0111;
    unsigned columns = squares & squares >> 3 & squares >> 6 & 07;
    return rows * 07 | columns * 0111 | ((squares & 0421) == 0421 ? 0421 : 0) |
           ((squares & 0124) == 0124 ? 0124 : 0);
}

/* Not 0 if there is a line. This is quicker than finding which. */
static inline unsigned lines_any(unsigned squares) {
    return (squares & squares >> 1 & squares >> 2 & 0111) |
           (squares & squares >> 3 & squares >> 6) |
           (squares >> 4 & ((squares & squares >> 8) | (squares >> 2 & squares >> 6 & 1)));
}

/* Adds each complete line to a scene, where the top left square is the cell `corner` and the others
 * lie `spacing` cells apart. */
static inline void lines_show(unsigned squares, int corner, int spacing, Scene *scene) {
    static const unsigned lines[] = {07, 070, 0700, 0111, 0222, 0444, 0421, 0124};
    for (int i = 0; i < 8; i++) {
        if ((squares & lines[i]) != lines[i]) continue;
        int first = __builtin_ctz(lines[i]), last = 31 - __builtin_clz(lines[i]);
        scene_add_spaced_line(scene, corner + spacing * (first / 3 * scene->columns + first % 3),
                              corner + spacing * (last / 3 * scene->columns + last % 3), spacing);
    }
}
