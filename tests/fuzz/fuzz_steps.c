/* What a damaged database may hold: a journal row, and the steps that it adds to two games. */
#include "server/store/tables.h"

/* Steps that can be read are written back to the same steps. */
static void check_steps(const GameRecord *game) {
    GameRecord copy = {.terms = game->terms};
    Span steps = record_steps(game);
    for (Step step; record_next_step(&steps, &step);) record_add_step(&copy, &step);
    Replay original, again;
    if (record_replay(game, &original)) {
        CHECK(record_replay(&copy, &again) && again.ply == original.ply);
        CHECK(!memcmp(&again.position, &original.position, sizeof(Position)));
        CHECK(original.ply <= game->terms.move_limit);
    }
    record_free(&copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    StoredRoom rooms[GAME_COUNT] = {0};
    for (int i = 0; i < GAME_COUNT; i++)
        rooms[i].game = (GameRecord){i + 1, .terms = {game_list[i], game_list[i]->start, 20}};
    bool is_journal = journal_apply((Span){(const char *)data, size}, rooms, GAME_COUNT);
    for (int i = 0; i < GAME_COUNT; i++) {
        if (!is_journal) buf_add(&rooms[i].game.steps, data, size);
        check_steps(&rooms[i].game);
        record_free(&rooms[i].game);
    }
    return 0;
}
