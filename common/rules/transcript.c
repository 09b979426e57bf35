#include "common/rules/transcript.h"

#include "common/base/text.h"

enum { MOVES_A_LINE = 20 };

static const char *const scores[] = {"draw", "1-0", "0-1"}; /* by winner */

void transcript_init(Transcript *transcript, const Game *game) {
    *transcript = (Transcript){.game = game, .start = game->start, .move_limit = game->move_limit};
}

Position transcript_position(const Transcript *transcript, int ply) {
    CHECK(ply >= 0 && ply <= transcript->plies);
    Position position = transcript->start;
    for (int i = 0; i < ply; i++) transcript->game->play(&position, transcript->moves[i]);
    return position;
}

Refusal transcript_play(Transcript *transcript, const char *text) {
    if (transcript->result.reason || transcript->plies == GAME_MAX_PLIES)
        return REFUSAL_NOT_PLAYING;
    Position position = transcript_position(transcript, transcript->plies);
    Move move;
    Refusal refusal = transcript->game->read_move(&position, text, &move);
    if (refusal) return refusal;
    transcript->game->play(&position, move);
    transcript->moves[transcript->plies++] = move;
    transcript->result = result_of(&position, transcript->plies, transcript->move_limit);
    return REFUSAL_NONE;
}

void transcript_write(const Transcript *transcript, Buf *out) {
    const Game *game = transcript->game;
    buf_printf(out, "game: %s\n", game->name);
    for (int i = 0; i < 2; i++)
        if (*transcript->players[i])
            buf_printf(out, "player %d: %s\n", i + 1, transcript->players[i]);
    char start[POSITION_TEXT_SIZE], usual[POSITION_TEXT_SIZE], move[MOVE_TEXT_SIZE];
    game->write_position(&transcript->start, start);
    game->write_position(&game->start, usual);
    if (strcmp(start, usual) != 0) buf_printf(out, "start: %s\n", start);
    if (transcript->move_limit != game->move_limit)
        buf_printf(out, "move limit: %d\n", transcript->move_limit);
    buf_add_text(out, "moves:");
    for (int i = 0; i < transcript->plies; i++) {
        game->write_move(transcript->moves[i], move);
        buf_printf(out, "%s %s", i && i % MOVES_A_LINE == 0 ? "\n      " : "", move);
    }
    buf_add_char(out, '\n');
    if (transcript->result.reason)
        buf_printf(out, "result: %s %s\n", scores[transcript->result.winner],
                   reason_code(transcript->result.reason));
}

typedef struct {
    Transcript *transcript;
    unsigned seen; /* a bit for each row of `fields` */
    bool has_game, has_start;
    Fault fault;
} Reader;

static bool read_game(Reader *reader, char *value) {
    const Game *game = game_find(value);
    if (!game) return FAIL(&reader->fault, "the game must be tictactwo or tictactoe");
    if (reader->has_start) return FAIL(&reader->fault, "'game' must come before 'start'");
    reader->transcript->game = game;
    reader->transcript->start = game->start;
    reader->has_game = true;
    return true;
}

static bool read_player(Reader *reader, int seat, const char *value) {
    if (text_printable_length(value) < 0)
        return FAIL(&reader->fault, "a name must be UTF-8 with no control characters");
    return text_copy(reader->transcript->players[seat - 1], TRANSCRIPT_NAME_SIZE, value) ||
           FAIL(&reader->fault, "the name is over %d bytes long", TRANSCRIPT_NAME_SIZE - 1);
}

static bool read_first(Reader *reader, char *value) { return read_player(reader, 1, value); }
static bool read_second(Reader *reader, char *value) { return read_player(reader, 2, value); }

static bool read_start(Reader *reader, char *value) {
    Transcript *transcript = reader->transcript;
    reader->has_start = true;
    return game_read_start(transcript->game, value, &transcript->start, &reader->fault);
}

static bool read_limit(Reader *reader, char *value) {
    int64_t limit;
    if (!text_to_int(value, 1, GAME_MAX_PLIES, &limit))
        return FAIL(&reader->fault, "the move limit must be from 1 to %d", GAME_MAX_PLIES);
    reader->transcript->move_limit = (int)limit;
    return true;
}

static bool play_typed(Reader *reader, const char *typed) {
    Transcript *transcript = reader->transcript;
    Refusal refusal = transcript_play(transcript, typed);
    if (!refusal) return true;
    Buf shown = {0};
    text_add_printable(&shown, typed);
    bool other_game = refusal == REFUSAL_BAD_MOVE && !reader->has_game && !transcript->plies;
    fault_format(&reader->fault, "move %d, '%s': %s%s", transcript->plies + 1, buf_text(&shown),
                 refusal == REFUSAL_NOT_PLAYING ? "The game is already over."
                                                : refusal_message(transcript->game, refusal),
                 other_game ? " For tic-tac-toe, start with the line 'game: tictactoe'." : "");
    buf_free(&shown);
    return false;
}

/* Symbols are gathered until they name a move, so "c 6" and "A2c6" read as they were meant. */
static bool read_moves(Reader *reader, char *text) {
    const Game *game = reader->transcript->game;
    char typed[MOVE_TEXT_SIZE] = "";
    size_t size = 0;
    for (; *text && *text != '#'; text++) {
        size_t digits = size ? 0 : strspn(text, "0123456789");
        if (digits && text[digits] == '.') {
            text += digits; /* a move number */
        } else if (!text_is_blank(*text) && *text != ',') {
            typed[size++] = *text;
            typed[size] = '\0';
            Move move;
            game->read_move(&game->start, typed, &move);
            if (!move && size < MOVE_TEXT_SIZE - 1) continue;
            if (!play_typed(reader, typed)) return false;
            size = 0;
        }
    }
    return !size || play_typed(reader, typed);
}

static bool can_end_by(Result result) {
    if (result.reason <= REASON_MOVE_LIMIT) return false; /* only the moves can show these */
    if (result.reason == REASON_AGREED || result.reason == REASON_ABORTED) return !result.winner;
    return result.winner || result.reason == REASON_ABSENT || result.reason == REASON_ABANDONED;
}

static bool read_result(Reader *reader, char *value) {
    char *reason = value + strcspn(value, " \t");
    if (*reason) *reason++ = '\0';
    reason = text_trim(reason);
    Result *known = &reader->transcript->result, given = {0, reason_find(reason)};
    while (given.winner < COUNT_OF(scores) && !text_same(value, scores[given.winner]))
        given.winner++;
    if (given.winner == COUNT_OF(scores) || (*reason && !given.reason))
        return FAIL(&reader->fault, "the result must be 1-0, 0-1 or draw, and then perhaps a "
                                    "reason such as resigned, timeout or agreed");
    if (known->reason)
        return (given.winner == known->winner && (!*reason || given.reason == known->reason)) ||
               FAIL(&reader->fault, "the moves give another result: %s %s", scores[known->winner],
                    reason_code(known->reason));
    if (!*reason) given.reason = given.winner ? REASON_RESIGNED : REASON_AGREED;
    if (!can_end_by(given))
        return FAIL(&reader->fault, "these moves cannot end in '%s %s'", scores[given.winner],
                    reason_code(given.reason));
    *known = given;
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
        if (fields[i].sets_rules &&
            (reader->transcript->plies || reader->transcript->result.reason))
            return FAIL(&reader->fault, "'%s' must come before the moves and the result", name);
        reader->seen |= 1u << i;
        return fields[i].read(reader, text_trim(colon + 1));
    }
    return FAIL(&reader->fault, "the word before the colon must be game, player 1, player 2, "
                                "start, move limit, moves or result");
}

bool transcript_read(const char *text, size_t size, Transcript *transcript, Fault *fault) {
    if (size && memchr(text, '\0', size))
        return FAIL(fault, "this is not plain text: save the game as UTF-8");
    Buf copy = {0};
    buf_add(&copy, text, size);
    transcript_init(transcript, game_list[0]);
    Reader reader = {.transcript = transcript};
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
    return good && (reader.seen || transcript->plies || FAIL(fault, "there is no game in it"));
}
