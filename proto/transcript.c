#include "proto/transcript.h"

#include "common/base/text.h"
#include "common/games/list.h"
#include "proto/limits.h"

enum { MOVES_A_LINE = 20 };
static const char *const scores[] = {"draw", "1-0", "0-1"}; /* by winner */
#define NO_SCORE "0-0" /* of a game that was aborted, or that both forfeited */

void transcript_write(const Match *match, Buf *out) {
    const Terms *terms = &match->terms;
    const Game *game = terms->game;
    buf_printf(out, "game: %s\n", game->name);
    for (int i = 0; i < 2; i++) {
        char name[NAME_SIZE]; /* a bot's command can be longer */
        if (!match->players[i].name) continue;
        text_copy(name, sizeof name, match->players[i].name);
        buf_printf(out, "player %d: %s\n", i + 1, name);
    }
    char text[POSITION_TEXT_SIZE];
    game->write_position(&terms->start, text);
    if (!terms_have_usual_start(terms)) buf_printf(out, "start: %s\n", text);
    if (terms->move_limit != game->move_limit)
        buf_printf(out, "move limit: %d\n", terms->move_limit);
    Move moves[GAME_MAX_PLIES];
    match_moves(match, moves);
    buf_add_text(out, "moves:");
    for (int i = 0; i < match->ply; i++) {
        game->write_move(moves[i], text);
        buf_printf(out, "%s %s", i && i % MOVES_A_LINE == 0 ? "\n      " : "", text);
    }
    buf_add_char(out, '\n');
    bool scored = match->result.winner || result_is_draw(match->result);
    if (match->result.reason)
        buf_printf(out, "result: %s %s\n", scored ? scores[match->result.winner] : NO_SCORE,
                   reason_code(game, match->result.reason));
    if (match->why) buf_printf(out, "# %s\n", match->why);
}

typedef struct {
    Match *match;
    unsigned seen; /* a bit for each row of `fields` */
    bool has_game, has_start, has_limit;
    Fault fault;
} Reader;

static bool read_game(Reader *reader, char *value) {
    const Game *game = game_find(value);
    Terms *terms = &reader->match->terms;
    if (!game) return FAIL(&reader->fault, "the game must be %s", game_names().text);
    if (reader->has_start) return FAIL(&reader->fault, "'game' must come before 'start'");
    terms->game = game;
    terms->start = reader->match->position = game_start(game);
    if (!reader->has_limit) terms->move_limit = game->move_limit;
    reader->has_game = true;
    return true;
}

static bool read_player(Reader *reader, int seat, const char *value) {
    if (text_printable_length(value) < 0)
        return FAIL(&reader->fault, "a name must be UTF-8 with no control characters");
    if (strlen(value) >= NAME_SIZE)
        return FAIL(&reader->fault, "the name is over %d bytes long", NAME_SIZE - 1);
    if (*value) match_seat(reader->match, seat, value, 0);
    return true;
}

static bool read_first(Reader *reader, char *value) { return read_player(reader, 1, value); }
static bool read_second(Reader *reader, char *value) { return read_player(reader, 2, value); }

static bool read_start(Reader *reader, char *value) {
    Match *match = reader->match;
    reader->has_start = true;
    if (!game_read_start(match->terms.game, value, &match->position, &reader->fault)) return false;
    match->terms.start = match->position;
    return true;
}

static bool read_limit(Reader *reader, char *value) {
    int64_t limit;
    if (!text_to_int(value, 1, GAME_MAX_PLIES, &limit))
        return FAIL(&reader->fault, "the move limit must be from 1 to %d", GAME_MAX_PLIES);
    reader->match->terms.move_limit = (int)limit;
    reader->has_limit = true;
    return true;
}

static bool play_typed(Reader *reader, const char *typed) {
    Match *match = reader->match;
    Move move;
    Fault why;
    if (!match_judge(match, match->position.seat, typed, true, &move, &why)) {
        match_play(match, move, (Now){0});
        return true;
    }
    Buf shown = {0};
    text_add_printable(&shown, typed);
    bool other_game = !move && !reader->has_game && !match->ply;
    fault_format(&reader->fault, "move %d, '%s': %s", match->ply + 1, buf_text(&shown),
                 match->result.reason ? "The game is already over." : why.text);
    if (other_game)
        fault_format(&reader->fault, "%s For another game, start with the line 'game: NAME' (%s).",
                     reader->fault.text, game_names().text);
    buf_free(&shown);
    return false;
}

static bool names_move(const Match *match, const char *typed) {
    Move move;
    Fault why;
    match->terms.game->read_move(&match->position, typed, &move, &why);
    return move;
}

/* Takes the first word if it names a move, and otherwise gathers symbols until they do, so "c 6"
 * and "A2c6" read as they were meant. Failing both it takes the word, to be refused. Returns the
 * rest of the text. */
static char *take_move(const Match *match, char *text, char typed[STEP_TEXT_SIZE]) {
    size_t length = strcspn(text, " \t\v\f,#");
    text_copy(typed, length < STEP_TEXT_SIZE ? length + 1 : STEP_TEXT_SIZE, text);
    if (names_move(match, typed)) return text + length;
    char symbols[MOVE_TEXT_SIZE] = "";
    size_t size = 0;
    for (char *at = text; *at && *at != '#' && size < MOVE_TEXT_SIZE - 1; at++) {
        if (text_is_blank(*at) || *at == ',') continue;
        symbols[size++] = *at;
        if (!names_move(match, symbols)) continue;
        memcpy(typed, symbols, sizeof symbols);
        return at + 1;
    }
    return text + length;
}

static bool read_moves(Reader *reader, char *text) {
    while (*text && *text != '#') {
        size_t digits = strspn(text, "0123456789");
        char typed[STEP_TEXT_SIZE];
        if (digits && text[digits] == '.') {
            text += digits + 1; /* a move number */
        } else if (text_is_blank(*text) || *text == ',') {
            text++;
        } else {
            text = take_move(reader->match, text, typed);
            if (!play_typed(reader, typed)) return false;
        }
    }
    return true;
}

static bool can_end_by(Result result) {
    /* Only the moves can show these. */
    if (result.reason == REASON_MOVE_LIMIT || result.reason >= REASON_OF_GAME) return false;
    if (result.reason == REASON_AGREED || result.reason == REASON_ABORTED) return !result.winner;
    return result.winner || result.reason == REASON_ABSENT || result.reason == REASON_ABANDONED;
}

static bool read_result(Reader *reader, char *value) {
    const Game *game = reader->match->terms.game;
    char *reason = value + strcspn(value, " \t");
    if (*reason) *reason++ = '\0';
    reason = text_trim(reason);
    Result known = reader->match->result, given = {0, reason_find(game, reason)};
    bool unscored = text_same(value, NO_SCORE) && *reason && !result_is_draw(given);
    while (!unscored && given.winner < COUNT_OF(scores) && !text_same(value, scores[given.winner]))
        given.winner++;
    if (given.winner == COUNT_OF(scores) || (*reason && !given.reason))
        return FAIL(&reader->fault, "the result must be 1-0, 0-1 or draw, and then perhaps a "
                                    "reason such as resigned, timeout or agreed");
    if (known.reason)
        return (given.winner == known.winner && (!*reason || given.reason == known.reason)) ||
               FAIL(&reader->fault, "the moves give another result: %s %s", scores[known.winner],
                    reason_code(game, known.reason));
    if (!*reason) given.reason = given.winner ? REASON_RESIGNED : REASON_AGREED;
    if (!can_end_by(given))
        return FAIL(&reader->fault, "these moves cannot end in '%s %s'", scores[given.winner],
                    reason_code(game, given.reason));
    match_end(reader->match, given, (Now){0});
    return true;
}

static const struct {
    const char *name;
    bool (*read)(Reader *reader, char *value);
    bool sets_rules;
} fields[] = {
    {"game", read_game, true},        {"player 1", read_first, false},
    {"player 2", read_second, false}, {"start", read_start, true},
    {"move limit", read_limit, true}, {"moves", read_moves, false},
    {"result", read_result, false},
};

static bool read_line(Reader *reader, char *line) {
    char *colon = line + strcspn(line, ":#");
    if (*colon != ':') return read_moves(reader, line);
    *colon = '\0';
    const char *name = text_trim(line);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (!text_same(name, fields[i].name)) continue;
        if (reader->seen >> i & 1) return FAIL(&reader->fault, "'%s' is given twice", name);
        if (fields[i].sets_rules && (reader->match->ply || reader->match->result.reason))
            return FAIL(&reader->fault, "'%s' must come before the moves and the result", name);
        reader->seen |= 1u << i;
        return fields[i].read(reader, text_trim(colon + 1));
    }
    return FAIL(&reader->fault, "the word before the colon must be game, player 1, player 2, "
                                "start, move limit, moves or result");
}

bool transcript_read(const char *text, size_t size, Match *match, Fault *fault) {
    if (size && memchr(text, '\0', size))
        return FAIL(fault, "this is not plain text: save the game as UTF-8");
    Buf copy = {0};
    buf_add(&copy, text, size);
    Terms terms = terms_usual(game_list[0]);
    match_init(match, &terms);
    match_start(match, (Now){0});
    Reader reader = {.match = match};
    char *line = copy.data + (strncmp(copy.data, "\xef\xbb\xbf", 3) ? 0 : 3);
    bool good = true;
    for (int number = 1; good && *line; number++) {
        char *end = line + strcspn(line, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        good = read_line(&reader, line) || FAIL(fault, "line %d: %s", number, reader.fault.text);
        line = next;
    }
    buf_free(&copy);
    good = good && (reader.seen || match->ply || FAIL(fault, "there is no game in it"));
    if (!good) match_free(match);
    return good;
}
