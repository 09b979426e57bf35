/* How Ultimate tic-tac-toe lays out a position, which its playouts read too. Small boards, and the
 * places within one, count from 0 in reading order, and a set of either is nine bits. */
#pragma once

#include "common/games/lines.h"
#include "common/rules/game.h"

typedef POSITION_STRUCT {
    uint16_t places[2][9]; /* by seat and small board */
    uint16_t won[2];       /* the small boards of each seat */
    uint16_t open;         /* those that are neither won nor full */
    uint16_t playable;     /* those to play in: one, or all that are open */
    bool sent;             /* the last move named an open one */
}
UltimateBoard;

static inline UltimateBoard *ultimate_board(const Position *position) {
    return (UltimateBoard *)position->bytes;
}

/* The cell of a place, as scenes count them. */
static inline int ultimate_cell(int small, int place) {
    return small / 3 * 27 + small % 3 * 3 + place / 3 * 9 + place % 3;
}

static inline unsigned ultimate_empty(const UltimateBoard *board, int small) {
    return 0777 ^ (board->places[0][small] | board->places[1][small]);
}
