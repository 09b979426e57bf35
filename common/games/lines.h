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

/* Adds each complete line to a scene whose cell `corner` is the square's top left. */
static inline void lines_show(unsigned squares, int corner, Scene *scene) {
    static const unsigned lines[] = {07, 070, 0700, 0111, 0222, 0444, 0421, 0124};
    for (int i = 0; i < 8; i++) {
        if ((squares & lines[i]) != lines[i]) continue;
        int first = __builtin_ctz(lines[i]), last = 31 - __builtin_clz(lines[i]);
        scene_add_line(scene, corner + first / 3 * scene->columns + first % 3,
                       corner + last / 3 * scene->columns + last % 3);
    }
}
