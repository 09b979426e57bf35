#include "server/store/host_tables.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/base/text.h"
#include "common/games/list.h"
#include "server/store/sql.h"

/* Ratings */

static double rating_to_change(Storage *storage, const Game *game, int64_t account,
                               double otherwise) {
    double rating = otherwise;
    SQL_EACH(row, sql_of(storage), "SELECT rating FROM ratings WHERE game = ? AND account = ?",
             TEXT(game->name), INT(account)) {
        rating = sqlite3_column_double(row, 0);
    }
    return rating;
}

static void save_rating(Storage *storage, const Game *game, int64_t account, double value,
                        int games) {
    SQL_WRITE(sql_of(storage),
              "INSERT INTO ratings VALUES (?1, ?2, ?3, ?4) "
              "ON CONFLICT (game, account) DO UPDATE SET rating = ?3, games = games + ?4",
              TEXT(game->name), INT(account), REAL(value), INT(games));
}

static bool list_ratings(Archive *archive, const Game *game, int limit, Buf *ratings,
                         Fault *fault) {
    Sql *sql = sql_of_archive(archive);
    sql_begin_read(sql);
    SQL_EACH(row, sql,
             "SELECT name, rating, games FROM ratings JOIN accounts ON id = account "
             "WHERE game = ? AND games > 0 ORDER BY rating DESC, name LIMIT ?",
             TEXT(game->name), INT(limit)) {
        Rating rating = {.value = sqlite3_column_double(row, 1), .games = sql_int(row, 2)};
        text_copy(rating.name, NAME_SIZE, sql_text(row, 0));
        buf_add(ratings, &rating, sizeof rating);
    }
    return sql_end_read(sql, fault);
}

/* Writing tournaments. What is numbered is stored from 1. */

static void save_tournament(Storage *storage, const Tournament *tournament) {
    const TournamentSettings *settings = &tournament->settings;
    Buf starts = {0};
    for (int i = 0; tournament->fixture_count && i < settings->openings; i++) {
        char text[POSITION_TEXT_SIZE];
        settings->game->write_position(&tournament->openings[i], text);
        buf_printf(&starts, "%s\n", text);
    }
    SQL_WRITE(sql_of(storage),
              "REPLACE INTO tournaments VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
              INT(tournament->id), TEXT(settings->name), TEXT(settings->game->name),
              TEXT(tournament_format_code(settings->format)),
              TEXT(tournament_status_code(tournament->status)), INT(tournament->entrant_count),
              INT(tournament->played), INT(tournament_total(tournament)), INT(settings->rounds),
              INT(settings->openings), INT(settings->seed), INT(settings->clock.initial_ms),
              INT(settings->clock.increment_ms), INT(settings->move_limit), INT(settings->parallel),
              INT(settings->wait_ms), INT(settings->rest_ms), TEXT(buf_text(&starts)));
    buf_free(&starts);
}

static void save_entrant(Storage *storage, const Tournament *tournament, int index) {
    const Entrant *entrant = &tournament->entrants[index];
    SQL_WRITE(sql_of(storage), "REPLACE INTO entrants VALUES (?, ?, ?, ?)", INT(tournament->id),
              INT(index + 1), INT(entrant->account), INT(entrant->withdrawn));
}

static void save_fixture(Storage *storage, const Tournament *tournament, int index) {
    const Fixture *fixture = &tournament->fixtures[index];
    Reason reason = fixture->result.reason;
    SQL_WRITE(sql_of(storage), "REPLACE INTO fixtures VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
              INT(tournament->id), INT(index + 1), INT(fixture->match), INT(fixture->round),
              INT(fixture->opening + 1), INT(fixture->entrants[0] + 1),
              INT(fixture->entrants[1] + 1), INT(fixture->result.winner),
              TEXT(reason ? reason_code(tournament->settings.game, reason) : NULL),
              INT(fixture->graded), INT(fixture->moves[0]), INT(fixture->moves[1]),
              INT(fixture->kept[0]), INT(fixture->kept[1]), REAL(fixture->rating_gain),
              INT(fixture->rated));
}

static void abort_waiting(Storage *storage, const Tournament *tournament) {
    SQL_WRITE(sql_of(storage),
              "UPDATE fixtures SET reason = ? "
              "WHERE tournament = ? AND NOT match AND reason IS NULL AND entrant2",
              TEXT(reason_code(NULL, REASON_ABORTED)), INT(tournament->id));
}

/* Reading them. The first column of each row is the tournament's id. */

static void require(Sql *sql, sqlite3_stmt *row, bool sound) {
    if (!sound) sql_damaged(sql, "tournament %" PRId64 " cannot be read", sql_int(row, 0));
}

static int64_t ranged(Sql *sql, sqlite3_stmt *row, int column, int64_t min, int64_t max) {
    int64_t number = sql_int(row, column);
    require(sql, row, number >= min && number <= max);
    return sql->failed ? min : number;
}

static TournamentSummary read_summary(Sql *sql, sqlite3_stmt *row) {
    TournamentSummary summary = {
        .id = sql_int(row, 0),
        .settings.game = game_find(sql_text(row, 2)),
        .settings.format = tournament_format_find(sql_text(row, 3)),
        .status = tournament_status_find(sql_text(row, 4)),
        .entrants = ranged(sql, row, 5, 2, LIMIT_ENTRANTS),
        .played = sql_int(row, 6),
        .total = sql_int(row, 7),
        .settings.rounds = ranged(sql, row, 8, 0, LIMIT_ENTRANTS),
        .settings.openings = ranged(sql, row, 9, 0, LIMIT_OPENINGS),
        .settings.seed = sql_int(row, 10),
        .settings.clock.initial_ms = ranged(sql, row, 11, 0, LIMIT_CLOCK_MS),
        .settings.clock.increment_ms = ranged(sql, row, 12, 0, LIMIT_CLOCK_MS),
        .settings.move_limit = ranged(sql, row, 13, 0, GAME_MAX_PLIES),
        .settings.parallel = ranged(sql, row, 14, 1, LIMIT_PARALLEL),
        .settings.wait_ms = ranged(sql, row, 15, 0, INT64_MAX / 2),
        .settings.rest_ms = ranged(sql, row, 16, 0, LIMIT_CLOCK_MS),
    };
    text_copy(summary.settings.name, NAME_SIZE, sql_text(row, 1));
    require(sql, row,
            summary.settings.game && summary.settings.format != FORMAT_COUNT &&
                summary.status != TOURNAMENT_STATUS_COUNT);
    return summary;
}

static bool load(Archive *archive, int64_t *newest, int64_t unfinished[LIMIT_TOURNAMENTS],
                 Fault *fault) {
    Sql *sql = sql_of_archive(archive);
    sql_begin_read(sql);
    *newest = SQL_NUMBER(sql, "SELECT max(id) FROM tournaments");
    SQL_EACH(row, sql, "SELECT id FROM tournaments WHERE status != 'finished' ORDER BY id LIMIT ?",
             INT(LIMIT_TOURNAMENTS)) {
        *unfinished++ = sql_int(row, 0);
    }
    return sql_end_read(sql, fault);
}

static bool list_tournaments(Archive *archive, int limit, Buf *summaries, Fault *fault) {
    Sql *sql = sql_of_archive(archive);
    sql_begin_read(sql);
    SQL_EACH(row, sql, "SELECT * FROM tournaments ORDER BY id DESC LIMIT ?", INT(limit)) {
        TournamentSummary summary = read_summary(sql, row);
        if (!sql->failed) buf_add(summaries, &summary, sizeof summary);
    }
    return sql_end_read(sql, fault);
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

static void read_entrants(Sql *sql, Tournament *tournament) {
    SQL_EACH(row, sql,
             "SELECT account, name, withdrawn FROM entrants JOIN accounts ON id = account "
             "WHERE tournament = ? ORDER BY number LIMIT ?",
             INT(tournament->id), INT(LIMIT_ENTRANTS)) {
        Entrant entrant = {sql_int(row, 0), .withdrawn = sql_int(row, 2)};
        text_copy(entrant.name, NAME_SIZE, sql_text(row, 1));
        tournament_add_entrant(tournament, &entrant);
    }
}

static Fixture read_fixture(Sql *sql, sqlite3_stmt *row, const Tournament *tournament) {
    const char *reason = sql_text(row, 8);
    Fixture fixture = {
        .match = ranged(sql, row, 2, 0, INT64_MAX),
        .round = ranged(sql, row, 3, 1, tournament->settings.rounds),
        .opening = ranged(sql, row, 4, 1, tournament_games_per_pairing(tournament) / 2) - 1,
        .result = {ranged(sql, row, 7, 0, 2),
                   *reason ? reason_find(tournament->settings.game, reason) : REASON_NONE},
        .graded = sql_int(row, 9),
        .rating_gain = sqlite3_column_double(row, 14),
        .rated = sql_int(row, 15),
    };
    int least = fixture.match || *reason; /* the second entrant of a bye is 0 */
    for (int side = 0; side < 2; side++) {
        fixture.entrants[side] =
            ranged(sql, row, 5 + side, side ? least : 1, tournament->entrant_count) - 1;
        fixture.moves[side] = ranged(sql, row, 10 + side, 0, GAME_MAX_PLIES);
        fixture.kept[side] = ranged(sql, row, 12 + side, 0, fixture.moves[side]);
    }
    require(sql, row,
            (fixture.result.reason || !*reason) && isfinite(fixture.rating_gain) &&
                fixture.entrants[0] != fixture.entrants[1]);
    return fixture;
}

static void read_fixtures(Sql *sql, Tournament *tournament, int first, int limit) {
    SQL_EACH(row, sql,
             "SELECT * FROM fixtures WHERE tournament = ? AND number > ? ORDER BY number LIMIT ?",
             INT(tournament->id), INT(first), INT(limit)) {
        Fixture fixture = read_fixture(sql, row, tournament);
        require(sql, row, sql_int(row, 1) - 1 - first == tournament->fixture_count);
        if (!sql->failed) tournament_add_fixture(tournament, &fixture);
    }
}

/* The rest is read while the first query is open, so it is all of one moment. */
static Read find_tournament(Archive *archive, int64_t id, int first, int limit,
                            Tournament *tournament, Fault *fault) {
    Sql *sql = sql_of_archive(archive);
    *tournament = (Tournament){0};
    sql_begin_read(sql);
    SQL_EACH(row, sql, "SELECT * FROM tournaments WHERE id = ?", INT(id)) {
        TournamentSummary summary = read_summary(sql, row);
        if (sql->failed) continue;
        *tournament = (Tournament){id, summary.settings, summary.status};
        int openings = read_openings(sql_text(row, 17), tournament);
        read_entrants(sql, tournament);
        require(sql, row, tournament->entrant_count == summary.entrants);
        read_fixtures(sql, tournament, first, limit);
        require(sql, row, !tournament->fixture_count || openings == summary.settings.openings);
        require(sql, row, summary.status != TOURNAMENT_FINISHED || !tournament->playing);
    }
    if (sql->failed) tournament_free(tournament);
    return sql_end_find(sql, tournament->id, fault);
}

const HostStorage host_tables = {
    .rating_to_change = rating_to_change,
    .save_rating = save_rating,
    .save_tournament = save_tournament,
    .save_entrant = save_entrant,
    .save_fixture = save_fixture,
    .abort_waiting = abort_waiting,
    .load = load,
    .list_ratings = list_ratings,
    .list_tournaments = list_tournaments,
    .find_tournament = find_tournament,
};
