/* Three in a row on a 3x3 square, given as nine bits in reading order. */
#pragma once

/* The squares that belong to a complete line; 0 if there is none. */
static inline unsigned lines_complete(unsigned squares) {
    unsigned rows = squares & squares >> 1 & squares >> 2 & 0111;
    unsigned columns = squares & squares >> 3 & squares >> 6 & 07;
    return rows * 07 | columns * 0111 | ((squares & 0421) == 0421 ? 0421 : 0) |
           ((squares & 0124) == 0124 ? 0124 : 0);
}
