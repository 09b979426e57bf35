/* The store, through the Storage interface. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/base/text.h"
#include "common/games/list.h"
#include "proto/names.h"
#include "server/store/sql.h"
#include "server/store/store.h"
#include "tests/support/scratch.h"
#include "tests/support/test.h"

enum { ANN = 1, BOB, CAT, PLAYERS = 5, SYNCHRONOUS_FULL = 2 };

static char *folder;
static Store *store;
static Storage *storage;
static Archive *archive;
static Fault fault;
static Rng rng;

static void reopen(void) {
    store_close(store);
    assert_non_null(store = store_open(folder, &fault));
    storage = store_storage(store);
    archive = storage->archive;
    assert_int_equal(SQL_NUMBER(sql_of(storage), "PRAGMA synchronous"), SYNCHRONOUS_FULL);
    store_skip_syncs(store);
}

static void commit(void) {
    if (!storage->commit(storage, &fault)) fail_msg("%s", fault.text);
    assert_false(storage->pending(storage));
}

static void name_account(int64_t id, const char *name, bool takes_name) {
    Account account = {id, .played = true};
    text_copy(account.name, NAME_SIZE, name);
    storage->save_account(storage, &account, takes_name);
}

static int set_up(void **state UNUSED) {
    static const char *const names[PLAYERS] = {"ann", "bob", "cat", "dan", "eve"};
    folder = scratch_make();
    rng = (Rng){1};
    reopen();
    for (int i = 0; i < PLAYERS; i++) name_account(ANN + i, names[i], true);
    commit();
    return 0;
}

static int tear_down(void **state UNUSED) {
    store_close(store);
    store = NULL;
    scratch_remove(folder);
    return 0;
}

/* Matches */

static StoredMatch started(int64_t number, const Game *game, int64_t first, int64_t second) {
    StoredMatch room = {.code = "ROOM", .devices = {mem_copy_text(""), mem_copy_text("phone")}};
    Terms terms = terms_usual(game);
    match_init(&room.match, &terms);
    room.match.number = number;
    match_seat(&room.match, 1, "whoever", first);
    match_seat(&room.match, 2, "whoever", second);
    match_start(&room.match, (Now){0, 1000});
    return room;
}

static void play_any(Match *match) {
    Move moves[GAME_MAX_MOVES];
    int count = match->terms.game->legal(&match->position, moves);
    match_play(match, moves[rng_below(&rng, count)], (Now){match->ply, 1000 + match->ply});
}

static void assert_same_text(const char *a, const char *b) {
    assert_int_equal(!a, !b);
    if (a && b) assert_string_equal(a, b);
}

static void assert_same_bytes(const Buf *a, const Buf *b) {
    assert_int_equal(a->size, b->size);
    assert_true(!a->size || !memcmp(a->data, b->data, a->size));
}

static StoredServer load(void) {
    StoredServer server;
    if (!storage->load(storage, &server, &fault)) fail_msg("%s", fault.text);
    return server;
}

static void unload(StoredServer *server) {
    stored_matches_free(&server->rooms);
    buf_free(&server->idle_guests);
}

/* Accounts */

static int64_t holder(const char *name) {
    Account account;
    Read read = storage->find_name(storage, name, &account, &fault);
    assert_int_not_equal(read, READ_FAILED);
    return read == READ_FOUND ? account.id : 0;
}

TEST(a_name_finds_the_account_that_took_it_last) {
    name_account(10, "ANN", false);
    name_account(7, "Ann", true);
    assert_int_equal(holder("aNN"), 7);
    name_account(ANN, "ann", false);
    assert_int_equal(holder("ann"), 7);
    storage->drop_account(storage, 7);
    assert_int_equal(holder("ann"), 10);
    name_account(ANN, "ann", true);
    assert_int_equal(holder("ann"), ANN);
    name_account(ANN, "bob", false);
    assert_int_equal(holder("ann"), 10);
    assert_int_equal(holder("bob"), BOB);
    assert_int_equal(holder("nobody"), 0);
}

TEST(accounts_are_kept_whole) {
    Account zed = {INT64_MAX, "Zed", {1, 2}, INT64_MIN, 9, .registered = true, .member = true};
    storage->save_account(storage, &zed, true);
    storage->save_account(storage, &(Account){20, "amy", .registered = true, .member = true}, true);
    storage->save_account(storage, &(Account){21, "own", .registered = true}, true);
    storage->save_account(storage, &(Account){22, "idle", {3}}, true);
    commit();
    reopen();
    Account found;
    assert_int_equal(storage->find_token(storage, zed.token_hash, &found, &fault), READ_FOUND);
    assert_string_equal(found.name, "Zed");
    assert_true(found.id == zed.id && found.salt == zed.salt && found.missed == 9);
    assert_true(found.registered && found.member && !found.played);
    assert_int_equal(storage->find_token(storage, (uint8_t[TOKEN_HASH_SIZE]){0}, &found, &fault),
                     READ_MISSING);
    Buf members = {0};
    assert_true(storage->list_members(storage, &members, &fault));
    assert_int_equal(members.size, 2 * sizeof(Account));
    assert_string_equal(((Account *)members.data)->name, "amy");
    buf_free(&members);
    StoredServer server = load();
    assert_int_equal(server.registered, 3);
    assert_int_equal(server.idle_guests.size, sizeof(int64_t));
    assert_int_equal(*(int64_t *)server.idle_guests.data, 22);
    unload(&server);
}

/* Transactions */

TEST(a_damaged_account_fails_only_its_own_read) {
    SQL_WRITE(sql_of(storage), "UPDATE accounts SET token_hash = x'01' WHERE id = 2");
    name_account(30, "new", true);
    Account account;
    assert_int_equal(storage->find_account(storage, BOB, &account, &fault), READ_FAILED);
    assert_contains(fault.text, "account 2 ");
    assert_int_equal(holder("cat"), CAT);
    commit();
    reopen();
    assert_int_equal(holder("new"), 30);
}

TEST(a_failed_write_fails_the_commit_until_it_is_rolled_back) {
    StoredMatch room = started(1, game_list[0], ANN, BOB);
    name_account(30, "new", true);
    storage->save_last_match(storage, 1);
    storage->save_room(storage, &room);
    match_end(&room.match, (Result){1, REASON_RESIGNED}, (Now){0});
    room.cursor = 1;
    for (int i = 0; i < 2; i++) storage->archive_match(storage, &room);
    for (int i = 0; i < 2; i++) {
        assert_true(storage->pending(storage));
        assert_false(storage->commit(storage, &fault));
        assert_contains(fault.text, folder);
    }
    storage->rollback(storage);
    assert_false(storage->pending(storage));
    assert_int_equal(holder("new"), 0);
    StoredServer server = load();
    assert_true(!server.rooms.count && !server.last_match && !server.last_cursor);
    storage->archive_match(storage, &room);
    commit();
    stored_match_free(&room);
}

/* Open rooms */

TEST(a_room_is_kept_whole_and_has_its_accounts_present_names) {
    static const char chat[] = "ann\0hello\0ann\0";
    Terms terms = {game_list[0], game_start(game_list[0]), {5000, 20}, 0, 10, true, 4};
    Move moves[GAME_MAX_MOVES];
    terms.game->legal(&terms.start, moves);
    terms.game->play(&terms.start, moves[0]);
    StoredMatch room = {.code = "C-1", .devices = {[1] = mem_copy_text("")}, .level = LEVEL_HARD};
    Match *match = &room.match;
    match_init(match, &terms);
    match->number = 8;
    match_seat(match, 1, COMPUTER_NAME_PREFIX "hard)", 0);
    match_seat(match, 2, "ann", ANN);
    match->players[0].computer = true;
    match_start(match, (Now){0, 1000});
    match_refuse(match, 2, "?", REFUSAL_BAD_MOVE, (Now){5, 1005});
    storage->add_steps(storage, match, 0);
    play_any(match);
    match->offers[1] = true;
    memcpy(match->score, (int[]){1, 300, 0}, sizeof match->score);
    buf_add(&room.chat, chat, sizeof chat);
    storage->save_room(storage, &room);
    storage->save_last_match(storage, 9);
    name_account(ANN, "Anna", true);
    commit();
    reopen();

    StoredServer server = load();
    assert_true(server.last_match == 9 && server.rooms.count == 1);
    const StoredMatch *read = server.rooms.items;
    const Terms *kept = &read->match.terms;
    assert_true(kept->game == terms.game && kept->clock.initial_ms == 5000 &&
                kept->clock.increment_ms == 20 && !kept->move_limit && kept->refusal_limit == 10 &&
                kept->is_private && kept->tournament == 4);
    assert_memory_equal(&kept->start, &terms.start, sizeof(Position));
    assert_memory_equal(&read->match.position, &match->position, sizeof(Position));
    assert_memory_equal(read->match.score, match->score, sizeof match->score);
    assert_memory_equal(read->match.offers, match->offers, sizeof match->offers);
    assert_true(read->match.players[0].computer && !read->match.players[1].computer);
    assert_true(read->level == LEVEL_HARD && read->match.started_at == 1000);
    assert_string_equal(read->code, "C-1");
    assert_string_equal(read->match.players[0].name, match->players[0].name);
    assert_string_equal(read->match.players[1].name, "Anna");
    for (int i = 0; i < 2; i++) assert_same_text(read->devices[i], room.devices[i]);
    assert_same_bytes(&read->chat, &room.chat);
    assert_same_bytes(&read->match.steps, &match->steps);
    unload(&server);
    stored_match_free(&room);
}

enum { ROOMS = 300, LONG_CHAT = 4000, MIB = 1 << 20 };

typedef struct {
    StoredMatch rooms[ROOMS];
    int64_t last_match;
} Lobby;

/* Each save is long, and unlike the room's earlier ones. */
static void save_with_chat(StoredMatch *room) {
    buf_truncate(&room->chat, 0);
    buf_printf(&room->chat, "ann%c%*u%c", 0, LONG_CHAT, rng_below(&rng, 1 << 30), 0);
    storage->save_room(storage, room);
}

static void replace_room(Lobby *lobby, StoredMatch *room) {
    if (room->match.number) storage->drop_room(storage, room->match.number);
    stored_match_free(room);
    /* Numbers far apart share the journal's buckets. */
    *room = started(lobby->last_match += 1 << rng_below(&rng, 15), game_list[0], ANN, BOB);
    storage->save_last_match(storage, lobby->last_match);
    save_with_chat(room);
}

/* Rooms later in the lobby are touched ever more rarely, so that trimming must carry them. */
static void change_some_room(Lobby *lobby) {
    uint32_t index = rng_below(&rng, 1 + rng_below(&rng, 1 + rng_below(&rng, ROOMS)));
    StoredMatch *room = &lobby->rooms[index];
    size_t offset = room->match.steps.size;
    if (index < ROOMS / 10 && rng_below(&rng, 2)) {
        save_with_chat(room);
        return;
    }
    play_any(&room->match);
    storage->add_steps(storage, &room->match, offset);
    if (room->match.result.reason) replace_room(lobby, room);
}

static void assert_stored(const Lobby *lobby) {
    StoredServer server = load();
    assert_int_equal(server.last_match, lobby->last_match);
    assert_int_equal(server.rooms.count, ROOMS);
    for (const StoredMatch *room = lobby->rooms; room < lobby->rooms + ROOMS; room++) {
        const StoredMatch *read = server.rooms.items;
        for (; read->match.number < room->match.number; read++)
            assert_true(read + 1 < server.rooms.items + ROOMS);
        assert_int_equal(read->match.number, room->match.number);
        assert_same_bytes(&read->match.steps, &room->match.steps);
        assert_same_bytes(&read->chat, &room->chat);
    }
    unload(&server);
}

static int64_t journal_bytes(void) {
    return SQL_NUMBER(sql_of(storage), "SELECT sum(length(entries)) FROM journal");
}

static int refuse_commit(void *unused UNUSED) { return 1; }

/* A transaction that closes every room and trims the journal, and then fails. */
static void fail_a_long_commit(const Lobby *lobby) {
    for (int i = 0; i < ROOMS; i++) {
        storage->save_room(storage, &lobby->rooms[i]);
        storage->drop_room(storage, lobby->rooms[i].match.number);
    }
    sqlite3_commit_hook(sql_of(storage)->db, refuse_commit, NULL);
    assert_false(storage->commit(storage, &fault));
    sqlite3_commit_hook(sql_of(storage)->db, NULL, NULL);
    storage->rollback(storage);
}

TEST(the_journal_stays_short_and_true_through_rollbacks_and_restarts) {
    Lobby *lobby = mem_alloc(sizeof *lobby);
    for (int i = 0; i < ROOMS; i++) replace_room(lobby, &lobby->rooms[i]);
    for (int round = 1; round <= 36; round++) {
        for (int i = 0; i < 2000; i++) {
            change_some_room(lobby);
            if (!rng_below(&rng, 50)) commit();
        }
        commit();
        assert_in_range(journal_bytes(), 1, 9 * MIB);
        if (round % 5 == 0) fail_a_long_commit(lobby);
        if (round % 7 == 0) reopen();
        if (round % 4 == 0) assert_stored(lobby);
    }
    /* It has been trimmed from end to end several times. */
    assert_true(SQL_NUMBER(sql_of(storage), "SELECT min(id) > 4 * count(*) FROM journal"));
    for (int i = 0; i < ROOMS; i++) stored_match_free(&lobby->rooms[i]);
    free(lobby);
}

TEST(a_journal_of_many_open_rooms_stays_in_proportion_to_them) {
    enum { MANY = 2500 };
    StoredMatch room = started(0, game_list[0], ANN, BOB);
    storage->save_last_match(storage, MANY + 1);
    for (int i = 1; i <= 6 * MANY; i++) {
        room.match.number = i < MANY ? i : MANY;
        save_with_chat(&room);
        if (i % 20 == 0) commit();
    }
    assert_in_range(journal_bytes(), MANY * LONG_CHAT, MANY * LONG_CHAT * 9 / 4);
    StoredServer server = load();
    assert_true(server.rooms.count == MANY && server.last_match == MANY + 1);
    unload(&server);
    stored_match_free(&room);
}

TEST(damage_to_the_journal_is_named) {
    static const char *const cases[][2] = {
        {"UPDATE journal SET entries = substr(entries, 1, 9) WHERE id = 2", "row 2 of the journal"},
        {"DELETE FROM journal WHERE id = 2", "row 2 of the journal is missing"},
        {"UPDATE journal SET entries = x'' WHERE id = 2", "match 7 "},
        {"DELETE FROM accounts WHERE id = 2", "match 7 "},
    };
    StoredMatch room = started(7, game_list[0], ANN, BOB);
    storage->save_last_match(storage, 7);
    storage->save_room(storage, &room);
    for (int i = 0; i < 3; i++) {
        size_t offset = room.match.steps.size;
        play_any(&room.match);
        storage->add_steps(storage, &room.match, offset);
        commit();
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        StoredServer server;
        SQL_WRITE(sql_of(storage), cases[i][0]);
        assert_false(storage->load(storage, &server, &fault));
        assert_contains(fault.text, cases[i][1]);
        storage->rollback(storage);
    }
    stored_match_free(&room);
}

/* The archive */

typedef struct {
    int64_t match, accounts[2];
    const Game *game;
    bool is_private;
    Result result;
} Ended;

/* The game with this cursor. They do not end in the order of their numbers. */
static Ended ended(int64_t cursor) {
    static const Result results[] = {{1, REASON_RESIGNED}, {2, REASON_TIMEOUT},
                                     {0, REASON_AGREED},   {0, REASON_ABORTED},
                                     {0, REASON_ABSENT},   {0, REASON_OF_GAME}};
    Rng choices = {(uint64_t)cursor};
    /* The last player has only a few early games, and 0 is a partner at the same device. */
    int64_t first = cursor < 9 ? PLAYERS : ANN + rng_below(&choices, PLAYERS - 1);
    int64_t second = (first + 1 + rng_below(&choices, PLAYERS - 2)) % PLAYERS;
    return (Ended){(cursor ^ 37) + 1,
                   {first, second},
                   game_list[rng_below(&choices, GAME_COUNT)],
                   !rng_below(&choices, 3),
                   results[rng_below(&choices, COUNT_OF(results))]};
}

static void archive_games(int64_t first, int64_t last) {
    for (int64_t cursor = first; cursor <= last; cursor++) {
        Ended game = ended(cursor);
        StoredMatch stored = started(game.match, game.game, game.accounts[0], game.accounts[1]);
        stored.cursor = cursor;
        stored.away[cursor % 2] = true;
        stored.match.terms.is_private = game.is_private;
        if (!game.accounts[1]) free(stored.devices[1]);
        if (!game.accounts[1]) stored.devices[1] = NULL;
        play_any(&stored.match);
        match_end(&stored.match, game.result, (Now){0, 2000});
        storage->archive_match(storage, &stored);
        stored_match_free(&stored);
    }
}

static int seat_in(const Ended *game, int64_t account) {
    return game->accounts[0] == account ? 1 : game->accounts[1] == account ? 2 : 0;
}

static void check_history(const HistoryQuery *query, int64_t last_cursor) {
    StoredMatches list;
    Totals totals, expected = {0};
    size_t listed = 0;
    assert_true(archive->list_history(archive, query, &list, &totals, &fault));
    for (int64_t match = last_cursor + 64; match > 0; match--) {
        int64_t cursor = (match - 1) ^ 37;
        Ended game = ended(cursor);
        int seat = seat_in(&game, query->account);
        if (!cursor || cursor > last_cursor || !seat || (query->game && query->game != game.game) ||
            game.is_private > query->with_private)
            continue;
        expected.wins += game.result.winner == seat;
        expected.losses += game.result.winner == seat_other(seat);
        expected.draws += result_is_draw(game.result);
        if (match >= query->before || listed == (size_t)query->limit) continue;
        assert_true(listed < list.count);
        assert_int_equal(list.items[listed++].match.number, match);
    }
    assert_int_equal(list.count, listed);
    assert_memory_equal(&totals, &expected, sizeof totals);
    stored_matches_free(&list);
}

static void check_results(int64_t account, int64_t after, int64_t until, int limit,
                          int64_t last_cursor) {
    StoredMatches list;
    assert_true(archive->list_results(archive, account, after, until, limit, &list, &fault));
    size_t left = list.count;
    for (int64_t cursor = until < last_cursor ? until : last_cursor; cursor > after && limit;
         cursor--) {
        Ended game = ended(cursor);
        if (!seat_in(&game, account)) continue;
        assert_true(left);
        assert_int_equal(list.items[--left].cursor, cursor);
        limit--;
    }
    assert_int_equal(left, 0);
    stored_matches_free(&list);
}

static void check_match(int64_t cursor) {
    Ended game = ended(cursor);
    StoredMatch found;
    assert_int_equal(archive->find_match(archive, game.match, &found, &fault), READ_FOUND);
    assert_true(found.cursor == cursor && found.match.ply == 1 && found.match.ended_at == 2000);
    assert_true(found.away[cursor % 2] && !found.away[!(cursor % 2)]);
    assert_memory_equal(&found.match.result, &game.result, sizeof(Result));
    assert_same_text(found.devices[1], game.accounts[1] ? "phone" : NULL);
    if (!game.accounts[1]) assert_string_equal(found.match.players[1].name, "whoever");
    stored_match_free(&found);
}

/* Often near the end, where games are not filed. */
static int64_t some_cursor(int64_t last) {
    int64_t back = rng_below(&rng, rng_below(&rng, 2) && last > 1500 ? 1500 : last);
    return last - back;
}

TEST(reads_cover_filed_and_unfiled_games_and_write_nothing) {
    static const int64_t stops[] = {1, 700, 1024, 1025, 2500, 8192, 17000};
    int64_t last = 0;
    for (size_t stop = 0; stop < COUNT_OF(stops); last = stops[stop++]) {
        int64_t now = stops[stop];
        archive_games(last + 1, now);
        check_results(ANN, 0, INT64_MAX, 10, last); /* the others are not committed */
        commit();
        for (int64_t account = ANN; account <= PLAYERS; account++) {
            check_history(&(HistoryQuery){account, NULL, true, INT64_MAX, LIMIT_PAGE + 1}, now);
            check_results(account, 0, INT64_MAX, LIMIT_MISSED_RESULTS, now);
            for (int i = 0; i < 6; i++) {
                const Game *game = i % 3 ? game_list[rng_below(&rng, GAME_COUNT)] : NULL;
                int limit = 1 + (int)rng_below(&rng, 200);
                check_history(&(HistoryQuery){account, game, i % 2, some_cursor(now), limit}, now);
                check_results(account, some_cursor(now), some_cursor(now), limit, now);
                check_match(some_cursor(now));
            }
        }
        assert_int_equal(archive->find_match(archive, now + 100, &(StoredMatch){0}, &fault),
                         READ_MISSING);
        assert_false(storage->pending(storage));
    }
    StoredServer server = load();
    assert_int_equal(server.last_cursor, last);
}

static int count_work(void *work) {
    ++*(int64_t *)work;
    return 0;
}

/* In SQLite's instructions, for the reads that would be slowest without their tables. */
static int64_t work_of_reads(void) {
    int64_t work = 0;
    StoredMatches list;
    sqlite3_progress_handler(sql_of_archive(archive)->db, 1, count_work, &work);
    check_match(1);
    for (int64_t account = PLAYERS - 1; account <= PLAYERS; account++) {
        HistoryQuery query = {account, NULL, true, INT64_MAX, 20};
        assert_true(archive->list_history(archive, &query, &list, &(Totals){0}, &fault));
        stored_matches_free(&list);
        assert_true(archive->list_results(archive, account, 0, INT64_MAX, 20, &list, &fault));
        stored_matches_free(&list);
    }
    sqlite3_progress_handler(sql_of_archive(archive)->db, 0, NULL, NULL);
    return work;
}

TEST(reads_cost_no_more_in_a_large_archive) {
    archive_games(1, 1024);
    commit();
    int64_t small = work_of_reads();
    archive_games(1025, 32 * 1024);
    commit();
    assert_in_range(work_of_reads(), 1, small * 5 / 4);
}

TEST(a_damaged_game_fails_only_its_own_read) {
    static const char *const damage[] = {
        "game = 'chess'", "winner = 7",   "reason = 'bored'",  "reason = ''",
        "code = ''",      "account1 = 9", "account1 = 'ann'",  "account2 = account1",
        "start = '?'",    "private = 2",  "move_limit = 1001", "initial_ms = -1",
        "steps = x'00'",  "steps = 5",    "ended_at = 1.5",    "device1 = hex(zeroblob(99))"};
    for (size_t i = 0; i < COUNT_OF(damage); i++) {
        int64_t cursor = (int64_t)i + 1;
        archive_games(cursor, cursor);
        char text[100];
        snprintf(text, sizeof text, "UPDATE games SET %s WHERE cursor = %zu", damage[i], i + 1);
        sql_script(sql_of(storage), text);
        commit();
        assert_int_equal(
            archive->find_match(archive, ended(cursor).match, &(StoredMatch){0}, &fault),
            READ_FAILED);
        snprintf(text, sizeof text, "(match %d ", (int)ended(cursor).match);
        assert_contains(fault.text, text);
    }
    archive_games(COUNT_OF(damage) + 1, 1100); /* which files them */
    commit();
    check_match(COUNT_OF(damage) + 1);
    StoredMatches list;
    assert_false(archive->list_results(archive, PLAYERS, 0, INT64_MAX, 20, &list, &fault));
    assert_int_equal(list.count, 0);
}

static atomic_bool writer_done;

/* Gives NULL if every read agreed with itself. */
static void *read_while_written(void *unused UNUSED) {
    HistoryQuery query = {ANN, NULL, true, INT64_MAX, 1};
    for (int64_t seen = 0; !writer_done;) {
        StoredMatches list;
        Totals totals;
        if (!archive->list_history(archive, &query, &list, &totals, &(Fault){0})) return "failed";
        int64_t newest = list.count ? list.items->match.number : 0;
        stored_matches_free(&list);
        if (totals.wins != newest || newest < seen) return "disagreed";
        seen = newest;
    }
    return NULL;
}

TEST(reads_on_another_thread_see_one_commit_each_and_let_the_log_be_reused) {
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, read_while_written, NULL), 0);
    StoredMatch game = started(0, game_list[0], ANN, BOB);
    match_end(&game.match, (Result){1, REASON_RESIGNED}, (Now){0});
    Buf log = {0};
    buf_printf(&log, "%s/" STORE_FILE "-wal", folder);
    off_t longest = 0;
    for (struct stat status; game.cursor < 20000;) {
        game.match.number = ++game.cursor;
        storage->archive_match(storage, &game);
        if (game.cursor % 2 == 0) commit();
        if (!stat(log.data, &status) && status.st_size > longest) longest = status.st_size;
    }
    writer_done = true;
    void *trouble;
    pthread_join(thread, &trouble);
    assert_same_text(trouble, NULL);
    assert_in_range(longest, 1, 20 * MIB);
    buf_free(&log);
    stored_match_free(&game);
}

#define STORE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

RUN_TESTS(STORE_TEST(a_name_finds_the_account_that_took_it_last),
          STORE_TEST(accounts_are_kept_whole),
          STORE_TEST(a_damaged_account_fails_only_its_own_read),
          STORE_TEST(a_failed_write_fails_the_commit_until_it_is_rolled_back),
          STORE_TEST(a_room_is_kept_whole_and_has_its_accounts_present_names),
          STORE_TEST(the_journal_stays_short_and_true_through_rollbacks_and_restarts),
          STORE_TEST(a_journal_of_many_open_rooms_stays_in_proportion_to_them),
          STORE_TEST(damage_to_the_journal_is_named),
          STORE_TEST(reads_cover_filed_and_unfiled_games_and_write_nothing),
          STORE_TEST(reads_cost_no_more_in_a_large_archive),
          STORE_TEST(a_damaged_game_fails_only_its_own_read),
          STORE_TEST(reads_on_another_thread_see_one_commit_each_and_let_the_log_be_reused))
