/* What a damaged database may hold: a journal, with its rooms and their steps. */
#include <stdlib.h>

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
    StoredRoom *rooms;
    size_t count;
    CHECK(journal_read((Span){(const char *)data, size}, &rooms, &count) || !count);
    for (size_t i = 0; i < count; i++) {
        check_steps(&rooms[i].game);
        record_free(&rooms[i].game);
    }
    free(rooms);
    return 0;
}
