#include "common/rules/game.h"

#include "common/base/text.h"

const Game *const game_list[GAME_COUNT] = {&game_tictactwo, &game_tictactoe};

int game_index(const Game *game) {
    int index = 0;
    while (index < GAME_COUNT - 1 && game_list[index] != game) index++;
    return index;
}

const Game *game_find(const char *name) {
    for (int i = 0; i < GAME_COUNT; i++)
        if (text_same(name, game_list[i]->name) || text_same(name, game_list[i]->title))
            return game_list[i];
    return NULL;
}

bool game_read_start(const Game *game, const char *text, Position *position, Fault *fault) {
    if (!game->read_position(text, position, fault)) return false;
    if (position->outcome == OUTCOME_BOARD_FULL) return FAIL(fault, "the board is already full");
    if (position->outcome)
        return FAIL(fault, "the position is already won: seat %d has three in a row",
                    position->outcome);
    return true;
}

static const struct {
    const char *code, *message;
} refusals[REFUSAL_COUNT] = {
    [REFUSAL_NONE] = {"", ""},
    [REFUSAL_BAD_MOVE] = {"bad_move", NULL},
    [REFUSAL_NOT_YOUR_PIECE] = {"not_your_piece",
                                "That is not your piece: player 1 has A-D and player 2 has a-d."},
    [REFUSAL_TOO_EARLY] = {"too_early", "Too early: no piece or grid moves until both players have "
                                        "placed two pieces."},
    [REFUSAL_OUTSIDE_GRID] = {"outside_grid", "That piece is outside the grid, so it cannot move."},
    [REFUSAL_OCCUPIED] = {"occupied", "That square is occupied: choose an empty one."},
    [REFUSAL_OFF_BOARD] = {"off_board", "The grid cannot slide off the board."},
    [REFUSAL_SLIDE_BACK] = {"slide_back",
                            "The grid cannot slide straight back to where it just was."},
    [REFUSAL_NOT_PLAYING] = {"not_playing", "No game is being played in this room now."},
    [REFUSAL_STALE_PLY] = {"stale_ply",
                           "That move is for another ply or match: answer the latest turn."},
    [REFUSAL_NOT_YOUR_TURN] = {"not_your_turn",
                               "It is not your turn: wait for your opponent's move."},
};

const char *refusal_code(Refusal refusal) { return refusals[refusal].code; }

const char *refusal_message(const Game *game, Refusal refusal) {
    return refusal == REFUSAL_BAD_MOVE ? game->move_help : refusals[refusal].message;
}
