/* A position on the first line and a move on each of the others, read by every game. What is
 * accepted must be legal, and must read back from its own text. */
#include <stdlib.h>

#include "common/base/buf.h"
#include "common/games/list.h"

static void check_position(const Game *game, const Position *position, Move last) {
    char text[POSITION_TEXT_SIZE];
    Position read;
    Fault fault;
    game->write_position(position, text);
    CHECK(game_read_position(game, text, &read, &fault));
    CHECK(!memcmp(&read, position, sizeof read));
    Scene scene;
    game->scene(position, last, &scene);
    Move moves[GAME_MAX_MOVES];
    CHECK((game->legal(position, moves) > 0) == !position->result.reason);
}

static void try_move(const Game *game, Position *position, const char *text) {
    Move move, moves[GAME_MAX_MOVES];
    Fault why;
    bool accepted = !game->read_move(position, text, &move, &why), listed = false;
    for (int i = game->legal(position, moves); i--;) listed |= moves[i] == move;
    CHECK(accepted == listed);
    if (accepted) game->play(position, move);
    check_position(game, position, move);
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
        if (!game_read_position(game, strsep(&rest, "\n"), &position, &fault))
            position = game_start(game);
        check_position(game, &position, 0);
        while (rest && !position.result.reason) try_move(game, &position, strsep(&rest, "\n"));
        buf_free(&text);
    }
    return 0;
}
