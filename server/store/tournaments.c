/* Tournaments to and from their rows. */
#include <stdlib.h>

#include "common/base/text.h"
#include "server/store/tables.h"

#define SUMMARY_COLUMNS "id, name, game, format, status, entrants, played, total"
#define ALL_COLUMNS                                                                                \
    SUMMARY_COLUMNS ", rounds, openings, seed, initial_ms, increment_ms, move_limit, parallel, "   \
                    "wait_ms, rest_ms, starts"

static int64_t last_tournament(Storage *storage) {
    return SQL_NUMBER(store_of(storage), "SELECT max(id) FROM tournaments");
}

static void save_tournament(Storage *storage, const Tournament *tournament) {
    const TournamentSettings *settings = &tournament->settings;
    Progress progress = tournament_progress(tournament);
    Buf starts = {0};
    for (int i = 0; tournament->fixture_count && i < settings->openings; i++) {
        char text[POSITION_TEXT_SIZE];
        settings->game->write_position(&tournament->openings[i], text);
        buf_printf(&starts, "%s\n", text);
    }
    SQL_WRITE(store_of(storage),
              "REPLACE INTO tournaments (" ALL_COLUMNS
              ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
              INT(tournament->id), TEXT(settings->name), TEXT(settings->game->name),
              TEXT(tournament_format_code(settings->format)),
              TEXT(tournament_status_code(tournament->status)), INT(tournament->entrant_count),
              INT(progress.played), INT(progress.total), INT(settings->rounds),
              INT(settings->openings), INT(settings->seed), INT(settings->initial_ms),
              INT(settings->increment_ms), INT(settings->move_limit), INT(settings->parallel),
              INT(settings->wait_ms), INT(settings->rest_ms), TEXT(buf_text(&starts)));
    buf_free(&starts);
}

static void save_entrant(Storage *storage, const Tournament *tournament, int index) {
    const Entrant *entrant = &tournament->entrants[index];
    SQL_WRITE(store_of(storage), "REPLACE INTO entrants VALUES (?, ?, ?, ?)", INT(tournament->id),
              INT(index), TEXT(entrant->name), INT(entrant->withdrawn));
}

static void save_fixtures(Storage *storage, const Tournament *tournament, int page) {
    Store *store = store_of(storage);
    buf_truncate(&store->scratch, 0);
    fixtures_write(&store->scratch, tournament, page);
    SQL_WRITE(store, "REPLACE INTO fixtures VALUES (?, ?, ?)", INT(tournament->id), INT(page),
              BLOB(store->scratch.data, store->scratch.size));
}

/* A column's number. One that is out of range fails the store. */
static int64_t ranged(Store *store, sqlite3_stmt *row, int column, int64_t min, int64_t max) {
    int64_t number = sql_int(row, column);
    if (number >= min && number <= max) return number;
    sql_damaged(store, "a tournament has a number out of range");
    return min;
}

static bool read_summary(Store *store, sqlite3_stmt *row, TournamentSummary *summary) {
    *summary = (TournamentSummary){.id = sql_int(row, 0),
                                   .settings.game = game_find(sql_text(row, 2)),
                                   .settings.format = tournament_format_find(sql_text(row, 3)),
                                   .status = tournament_status_find(sql_text(row, 4)),
                                   .entrants = ranged(store, row, 5, 2, LIMIT_ENTRANTS),
                                   .played = sql_int(row, 6),
                                   .total = sql_int(row, 7)};
    text_copy(summary->settings.name, NAME_SIZE, sql_text(row, 1));
    if (!summary->settings.game || summary->settings.format == FORMAT_COUNT ||
        summary->status == TOURNAMENT_STATUS_COUNT)
        sql_damaged(store, "a tournament cannot be read");
    return !store->failed;
}

static int list_tournaments(Storage *storage, bool unfinished, TournamentSummary *list, int limit) {
    Store *store = store_of(storage);
    int count = 0;
    SQL_EACH(row, store,
             "SELECT " SUMMARY_COLUMNS " FROM tournaments WHERE NOT ? OR status != 'finished' "
             "ORDER BY id DESC LIMIT ?",
             INT(unfinished), INT(limit)) {
        count += read_summary(store, row, &list[count]);
    }
    return count;
}

static void read_settings(Store *store, sqlite3_stmt *row, TournamentSettings *settings) {
    settings->rounds = ranged(store, row, 8, 0, LIMIT_ENTRANTS);
    settings->openings = ranged(store, row, 9, 0, LIMIT_OPENINGS);
    settings->seed = sql_int(row, 10);
    settings->initial_ms = ranged(store, row, 11, 1, LIMIT_CLOCK_MS);
    settings->increment_ms = ranged(store, row, 12, 0, LIMIT_CLOCK_MS);
    settings->move_limit = ranged(store, row, 13, 1, GAME_MAX_PLIES);
    settings->parallel = ranged(store, row, 14, 1, LIMIT_PARALLEL);
    settings->wait_ms = ranged(store, row, 15, 0, INT64_MAX / 2);
    settings->rest_ms = ranged(store, row, 16, 0, LIMIT_CLOCK_MS);
}

/* Returns how many could be read. */
static int read_openings(const char *starts, Tournament *tournament) {
    char *copy = mem_copy_text(starts), *rest = copy;
    int count = 0;
    Fault fault;
    while (rest && count < LIMIT_OPENINGS &&
           game_read_start(tournament->settings.game, strsep(&rest, "\n"),
                           &tournament->openings[count], &fault))
        count++;
    free(copy);
    return count;
}

static void read_entrants(Store *store, Tournament *tournament) {
    SQL_EACH(row, store,
             "SELECT name, withdrawn FROM entrants WHERE tournament = ? ORDER BY number LIMIT ?",
             INT(tournament->id), INT(LIMIT_ENTRANTS)) {
        Entrant entrant = {.withdrawn = sql_int(row, 1)};
        text_copy(entrant.name, NAME_SIZE, sql_text(row, 0));
        tournament_add_entrant(tournament, &entrant);
    }
}

static void read_fixtures(Store *store, Tournament *tournament) {
    SQL_EACH(row, store, "SELECT page, packed FROM fixtures WHERE tournament = ? ORDER BY page",
             INT(tournament->id)) {
        if (ranged(store, row, 0, 0, INT32_MAX) * FIXTURES_IN_A_PAGE != tournament->fixture_count ||
            !fixtures_read(sql_blob(row, 1), tournament))
            sql_damaged(store, "a tournament's games cannot be read");
    }
}

static bool find_tournament(Storage *storage, int64_t id, Tournament *tournament) {
    Store *store = store_of(storage);
    TournamentSummary summary = {0};
    int openings = 0;
    SQL_EACH(row, store, "SELECT " ALL_COLUMNS " FROM tournaments WHERE id = ?", INT(id)) {
        if (!read_summary(store, row, &summary)) continue;
        *tournament = (Tournament){id, summary.settings, summary.status};
        read_settings(store, row, &tournament->settings);
        openings = read_openings(sql_text(row, 17), tournament);
    }
    if (!summary.id || store->failed) return false;
    read_entrants(store, tournament);
    read_fixtures(store, tournament);
    if (tournament->entrant_count != summary.entrants ||
        (tournament->fixture_count && openings != tournament->settings.openings))
        sql_damaged(store, "part of a tournament is missing");
    if (store->failed) tournament_free(tournament);
    return !store->failed;
}

void tournaments_attach(Storage *storage) {
    storage->host->last_tournament = last_tournament;
    storage->host->list_tournaments = list_tournaments;
    storage->host->find_tournament = find_tournament;
    storage->host->save_tournament = save_tournament;
    storage->host->save_entrant = save_entrant;
    storage->host->save_fixtures = save_fixtures;
}
