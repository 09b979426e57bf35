/* How tic-tac-toe lays out a position, which its solver reads too. */
#pragma once

#include "common/rules/game.h"

typedef POSITION_STRUCT {
    uint16_t cells[2]; /* for each seat, a bit for each cell that it holds */
}
TictactoeBoard;

static inline TictactoeBoard *tictactoe_board(const Position *position) {
    return (TictactoeBoard *)position->bytes;
}
