/* fill_archive FOLDER COUNT: adds that many finished games of the default game, played at
 * random among 10,000 accounts, to a data folder. It writes through the server's own store. */
#include <stdio.h>

#include "common/base/rng.h"
#include "common/base/text.h"
#include "common/games/list.h"
#include "server/core/storage.h"
#include "server/store/store.h"

enum { ACCOUNTS = 10000, GAMES_A_COMMIT = 20000 };

static void name_account(int64_t id, char name[NAME_SIZE]) {
    snprintf(name, NAME_SIZE, "player-%d", (int)id);
}

static void add_game(Storage *storage, int64_t number, int64_t cursor) {
    Rng rng = {(uint64_t)number};
    Terms terms = terms_usual(game_list[0]);
    StoredMatch stored = {.code = "FILLED", .cursor = cursor};
    Match *match = &stored.match;
    match_init(match, &terms);
    match->number = number;
    for (int seat = 1; seat <= 2; seat++) {
        int64_t id = 2 * (int64_t)rng_below(&rng, ACCOUNTS / 2) + seat;
        char name[NAME_SIZE];
        name_account(id, name);
        match_seat(match, seat, name, id);
        stored.devices[seat - 1] = mem_copy_text("");
    }
    Now now = {1000, 1000};
    match_start(match, now);
    while (match_status(match) == MATCH_PLAYING) {
        Move moves[GAME_MAX_MOVES];
        int count = terms.game->legal(&match->position, moves);
        now.wall_ms = now.ms += 1000;
        match_play(match, moves[rng_below(&rng, (uint32_t)count)], now);
    }
    storage->archive_match(storage, &stored);
    stored_match_free(&stored);
}

static bool fill(Storage *storage, int64_t count, Fault *fault) {
    StoredServer start;
    if (!storage->load(storage, &start, fault)) return false;
    stored_matches_free(&start.rooms);
    buf_free(&start.idle_guests);
    for (int64_t id = 1; count && id <= ACCOUNTS; id++) {
        Account account = {.id = id, .played = true};
        name_account(id, account.name);
        rng_system_bytes(account.token_hash, sizeof account.token_hash);
        storage->save_account(storage, &account, true);
    }
    for (int64_t added = 1; added <= count; added++) {
        add_game(storage, start.last_match + added, start.last_cursor + added);
        if (added % GAMES_A_COMMIT && added < count) continue;
        storage->save_last_match(storage, start.last_match + added);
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
