/* fill_archive FOLDER COUNT: adds that many finished games of random Tic-Tac-Two, among 10,000
 * names, to a data folder. It writes through the server's own store. */
#include <stdio.h>

#include "common/base/text.h"
#include "server/core/storage.h"
#include "server/store/store.h"

enum { NAMES = 10000, GAMES_A_COMMIT = 20000 };

static void play_out(GameRecord *record, Rng *rng) {
    const Game *game = record->terms.game;
    Position position = game->start;
    for (int ply = 1; !record->result.reason; ply++) {
        Move moves[GAME_MAX_MOVES];
        Move move = moves[rng_below(rng, (uint32_t)game->legal(&position, moves))];
        Step step = {.seat = position.seat, .at_ms = ply * 1000};
        game->write_move(move, step.text);
        record_add_step(record, &step);
        game->play(&position, move);
        record->result = result_of(&position, ply, game->move_limit);
    }
}

static void add_game(Storage *storage, int64_t match) {
    Rng rng = {(uint64_t)match};
    const Game *game = &game_tictactwo;
    GameRecord record = {
        match, "FILLED", {game, game->start, game->move_limit}, .started_at = 1, .ended_at = 2};
    for (int i = 0; i < 2; i++) {
        uint32_t number = 2 * rng_below(&rng, NAMES / 2) + i;
        Buf name = {0};
        buf_printf(&name, "player-%u", number);
        record.players[i] = (Sitter){number + 1, name.data};
    }
    play_out(&record, &rng);
    storage->archive_game(storage, &record);
    record_free(&record);
}

static bool fill(Storage *storage, int64_t count, Fault *fault) {
    int64_t match = storage->last_match(storage), last = match + count;
    while (match < last) {
        add_game(storage, ++match);
        if (match % GAMES_A_COMMIT && match < last) continue;
        storage->save_last_match(storage, match);
        if (!storage->commit(storage, fault)) return false;
    }
    return true;
}

int main(int argc, char **argv) {
    int64_t count;
    if (argc != 3 || !text_to_int(argv[2], 0, INT32_MAX, &count)) {
        fputs("Usage: fill_archive FOLDER COUNT\n", stderr);
        return 2;
    }
    Fault fault;
    Store *store = store_open(argv[1], &fault);
    bool done = store && fill(store_storage(store), count, &fault);
    if (!done) fprintf(stderr, "fill_archive: %s\n", fault.text);
    store_close(store);
    return !done;
}
