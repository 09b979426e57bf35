/* A position on the first line and a move on each of the others, read by every game. What is
 * accepted must be legal, and must read back from its own text. */
#include <stdlib.h>

#include "common/base/buf.h"
#include "common/rules/game.h"

static void check_position(const Game *game, const Position *position) {
    char text[POSITION_TEXT_SIZE], again[POSITION_TEXT_SIZE];
    Position read;
    Fault fault;
    game->write_position(position, text);
    CHECK(game->read_position(text, &read, &fault));
    game->write_position(&read, again);
    CHECK(!strcmp(text, again) && read.outcome == position->outcome);
    Move moves[GAME_MAX_MOVES];
    CHECK((game->legal(position, moves) > 0) == (position->outcome == OUTCOME_OPEN));
}

static void try_move(const Game *game, Position *position, const char *text) {
    Move move, moves[GAME_MAX_MOVES];
    bool accepted = game->read_move(position, text, &move) == REFUSAL_NONE;
    CHECK(accepted == (memchr(moves, move, (size_t)game->legal(position, moves)) != NULL));
    if (!accepted) return;
    game->play(position, move);
    check_position(game, position);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (int i = 0; i < GAME_COUNT; i++) {
        const Game *game = game_list[i];
        Buf text = {0};
        buf_add(&text, data, size);
        char *rest = text.data;
        Position position;
        Fault fault;
        if (!game->read_position(strsep(&rest, "\n"), &position, &fault)) position = game->start;
        check_position(game, &position);
        while (rest && position.outcome == OUTCOME_OPEN)
            try_move(game, &position, strsep(&rest, "\n"));
        buf_free(&text);
    }
    return 0;
}
