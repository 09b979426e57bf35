/* A game to and from the values of its columns, which the archive and the journal both hold. */
#include "common/base/text.h"
#include "server/store/tables.h"

/* In the order of the table `games`. */
enum {
    MATCH,
    CODE,
    GAME,
    START,
    MOVE_LIMIT,
    INITIAL_MS,
    INCREMENT_MS,
    PRIVATE,
    TOURNAMENT,
    REFUSAL_LIMIT,
    ID,
    NAME,
    STEPS = ID + 4, /* after an id and a name for each seat */
    WINNER,
    REASON,
    STARTED_AT,
    ENDED_AT,
    COLUMNS
};
_Static_assert((int)COLUMNS == GAME_COLUMNS, "tables.h counts these");

void games_write(const GameRecord *game, SqlValue *values, char start[POSITION_TEXT_SIZE]) {
    const Terms *terms = &game->terms;
    bool usual = !memcmp(&terms->start, &terms->game->start, sizeof(Position));
    if (!usual) terms->game->write_position(&terms->start, start);
    values[MATCH] = INT(game->match);
    values[CODE] = TEXT(game->code);
    values[GAME] = TEXT(terms->game->name);
    values[START] = TEXT(usual ? "" : start);
    values[MOVE_LIMIT] = INT(terms->move_limit);
    values[INITIAL_MS] = INT(terms->clock.initial_ms);
    values[INCREMENT_MS] = INT(terms->clock.increment_ms);
    values[PRIVATE] = INT(terms->is_private);
    values[TOURNAMENT] = INT(terms->tournament);
    values[REFUSAL_LIMIT] = INT(terms->refusal_limit);
    for (int i = 0; i < 2; i++) {
        values[ID + 2 * i] = INT(game->players[i].id);
        values[NAME + 2 * i] = TEXT(game->players[i].name ? game->players[i].name : "");
    }
    values[STEPS] = BLOB(game->steps.data, game->steps.size);
    values[WINNER] = INT(game->result.winner);
    values[REASON] = TEXT(reason_code(game->result.reason));
    values[STARTED_AT] = INT(game->started_at);
    values[ENDED_AT] = INT(game->ended_at);
}

static bool read_terms(const SqlValue *values, Terms *terms) {
    const Game *game = game_find(sql_value_text(values[GAME]));
    if (!game || !sql_value_within(values[MOVE_LIMIT], 1, GAME_MAX_PLIES) ||
        !sql_value_within(values[INITIAL_MS], 0, LIMIT_CLOCK_MS) ||
        !sql_value_within(values[INCREMENT_MS], 0, LIMIT_CLOCK_MS))
        return false;
    *terms = (Terms){.game = game,
                     .start = game->start,
                     .move_limit = values[MOVE_LIMIT].number,
                     .clock = {values[INITIAL_MS].number, values[INCREMENT_MS].number},
                     .is_private = values[PRIVATE].number,
                     .tournament = values[TOURNAMENT].number,
                     .refusal_limit = values[REFUSAL_LIMIT].number};
    const char *start = sql_value_text(values[START]);
    Fault fault;
    return !*start || game_read_start(game, start, &terms->start, &fault);
}

bool games_read(const SqlValue *values, GameRecord *game) {
    const char *reason = sql_value_text(values[REASON]);
    const char *names[] = {sql_value_text(values[NAME]), sql_value_text(values[NAME + 2])};
    *game = (GameRecord){.match = values[MATCH].number,
                         .result = {values[WINNER].number, reason_find(reason)},
                         .started_at = values[STARTED_AT].number,
                         .ended_at = values[ENDED_AT].number};
    bool begun = game->started_at || game->result.reason;
    if (!text_copy(game->code, sizeof game->code, sql_value_text(values[CODE])) ||
        !read_terms(values, &game->terms) || !sql_value_within(values[WINNER], 0, 2) ||
        (*reason && !game->result.reason) || begun != (*names[0] && *names[1]) ||
        values[STEPS].kind != SQL_BLOB)
        return false;
    for (int i = 0; i < 2; i++)
        game->players[i] =
            (Sitter){values[ID + 2 * i].number, *names[i] ? mem_copy_text(names[i]) : NULL};
    buf_add(&game->steps, values[STEPS].bytes, (size_t)values[STEPS].number);
    return true;
}
