/* How Tic-Tac-Two lays out positions and moves, which its solver reads too. A move holds its piece
 * (0-3 for A-D, 4-7 for a-d, or 8 for a slide) above the low four bits, and its digit in them. */
#pragma once

#include "common/rules/game.h"

typedef POSITION_STRUCT {
    uint32_t cells[2]; /* for each seat, a bit for each cell that it holds */
    uint8_t pieces[8]; /* the cell of A-D and a-d, plus 1; 0 is in hand */
    uint8_t grid;      /* the grid's place, 1-9 */
    uint8_t barred;    /* the slide that is not allowed now, or 0 */
    bool original;     /* the game is played by the original rules */
}
TictactwoBoard;

static inline TictactwoBoard *tictactwo_board(const Position *position) {
    return (TictactwoBoard *)position->bytes;
}
