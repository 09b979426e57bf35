/* A game to and from its row. */
#include "common/base/text.h"
#include "server/store/tables.h"

void games_write(Store *store, const GameRecord *game) {
    const Terms *terms = &game->terms;
    const Sitter *players = game->players;
    char start[POSITION_TEXT_SIZE];
    bool usual = !memcmp(&terms->start, &terms->game->start, sizeof(Position));
    if (!usual) terms->game->write_position(&terms->start, start);
    SQL_WRITE(
        store,
        "REPLACE INTO games (" GAME_COLUMNS ") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        INT(game->match), TEXT(game->code), TEXT(terms->game->name), TEXT(usual ? NULL : start),
        INT(terms->move_limit), INT(terms->clock.initial_ms), INT(terms->clock.increment_ms),
        INT(terms->is_private), INT(terms->tournament), INT(terms->refusal_limit),
        INT(players[0].id), TEXT(players[0].name), INT(players[1].id), TEXT(players[1].name),
        BLOB(game->steps.data, game->steps.size), INT(game->result.winner),
        TEXT(game->result.reason ? reason_code(game->result.reason) : NULL), INT(game->started_at),
        INT(game->ended_at));
}

static bool within(sqlite3_stmt *row, int column, int64_t min, int64_t max) {
    return sql_int(row, column) >= min && sql_int(row, column) <= max;
}

static bool read_terms(sqlite3_stmt *row, Terms *terms) {
    const Game *game = game_find(sql_text(row, 2));
    if (!game || !within(row, 4, 1, GAME_MAX_PLIES) || !within(row, 5, 0, LIMIT_CLOCK_MS) ||
        !within(row, 6, 0, LIMIT_CLOCK_MS))
        return false;
    *terms = (Terms){.game = game,
                     .start = game->start,
                     .move_limit = sql_int(row, 4),
                     .clock = {sql_int(row, 5), sql_int(row, 6)},
                     .is_private = sql_int(row, 7),
                     .tournament = sql_int(row, 8),
                     .refusal_limit = sql_int(row, 9)};
    Fault fault;
    return !*sql_text(row, 3) || game_read_start(game, sql_text(row, 3), &terms->start, &fault);
}

bool games_read(Store *store, sqlite3_stmt *row, GameRecord *game) {
    *game = (GameRecord){.match = sql_int(row, 0),
                         .result = {sql_int(row, 15), reason_find(sql_text(row, 16))},
                         .started_at = sql_int(row, 17),
                         .ended_at = sql_int(row, 18)};
    const char *names[] = {sql_text(row, 11), sql_text(row, 13)};
    bool begun = game->started_at || game->result.reason;
    if (!text_copy(game->code, sizeof game->code, sql_text(row, 1)) ||
        !read_terms(row, &game->terms) || !within(row, 15, 0, 2) ||
        (*sql_text(row, 16) && !game->result.reason) || begun != (*names[0] && *names[1])) {
        sql_damaged(store, "a game cannot be read");
        return false;
    }
    for (int i = 0; i < 2; i++)
        game->players[i] =
            (Sitter){sql_int(row, 10 + 2 * i), *names[i] ? mem_copy_text(names[i]) : NULL};
    Span steps = sql_blob(row, 14);
    buf_add(&game->steps, steps.data, steps.size);
    return true;
}
