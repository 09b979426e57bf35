#include "client/model/words.h"

#include <inttypes.h>
#include <stdio.h>

Words words_format(const char *format, ...) {
    Words words;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

Words words_player(const Transcript *record, int seat) {
    const char *name = record->players[seat - 1];
    if (!*name) return words_format("Player %d", seat);
    return words_format(strchr(name, '(') ? "Player %d, %s," : "Player %d (%s)", seat, name);
}

Words words_result(const Transcript *record) {
    static const char *const draws[REASON_COUNT] = {
        [REASON_BOARD_FULL] = "A draw: cat's game, the board is full.",
        [REASON_MOVE_LIMIT] = "A draw: the move limit was reached.",
        [REASON_AGREED] = "A draw, by agreement.",
        [REASON_ABORTED] = "The host stopped the game. It counts for nobody.",
    };
    static const char *const losses[REASON_COUNT] = {
        [REASON_RESIGNED] = "resigned",
        [REASON_TIMEOUT] = "ran out of time",
        [REASON_ABANDONED] = "abandoned the game",
        [REASON_ABSENT] = "never came",
        [REASON_ILLEGAL] = "had too many moves refused",
    };
    Result result = record->result;
    if (!result.winner)
        return words_format("%s", draws[result.reason] ? draws[result.reason] : "Nobody wins.");
    Words winner = words_player(record, result.winner);
    if (losses[result.reason])
        return words_format("%s wins: Player %d %s.", winner.text, seat_other(result.winner),
                            losses[result.reason]);
    return words_format("%s wins%s.", winner.text,
                        result.reason == REASON_LINE ? " with three in a row" : "");
}

static Words share(int64_t count, double games, const char *one, const char *many) {
    return words_format("%" PRId64 " %s (%.0f%%)", count, count == 1 ? one : many,
                        games > 0 ? 100.0 * (double)count / games : 0.0);
}

Words words_short_score(int64_t wins, int64_t losses, int64_t draws) {
    double games = (double)wins + (double)losses + (double)draws;
    return words_format("%s, %s, %s", share(wins, games, "won", "won").text,
                        share(losses, games, "lost", "lost").text,
                        share(draws, games, "drawn", "drawn").text);
}

Words words_score(int64_t wins, int64_t losses, int64_t draws) {
    double games = (double)wins + (double)losses + (double)draws;
    return words_format("%s, %s, %s", share(wins, games, "win", "wins").text,
                        share(losses, games, "loss", "losses").text,
                        share(draws, games, "draw", "draws").text);
}

Words words_time_left(int64_t ms) {
    int64_t seconds = ms / 1000;
    int minutes = (int)(seconds / 60 % 60), rest = (int)(seconds % 60);
    if (seconds >= 3600)
        return words_format("%" PRId64 ":%02d:%02d", seconds / 3600, minutes, rest);
    if (seconds >= 10) return words_format("%d:%02d", minutes, rest);
    return words_format("0:%02d.%d", rest, (int)(ms / 100 % 10));
}

Words words_clock(PushClock clock) {
    if (!clock.initial_ms) return words_format("none");
    return words_format("%g+%g", (double)clock.initial_ms / 60000,
                        (double)clock.increment_ms / 1000);
}

/* Until sliding is allowed, not even the letter m appears. */
static Words ask_for_move(const View *view) {
    int number = view->ply + 1, seat = view->position.seat;
    if (!view->record.game->has_grid)
        return words_format("%d. Player %d (%c), choose a square", number, seat, "XO"[seat - 1]);
    Picture picture;
    view->record.game->picture(&view->position, &picture);
    return words_format("%d. Player %d, give a piece (%s)%s and a square (1-9)", number, seat,
                        seat == 1 ? "A-D" : "a-d", picture.may_slide ? ", or m to slide," : "");
}

Words words_status(const View *view) {
    Question question = view_question(view);
    if (question == QUESTION_MOVE) return ask_for_move(view);
    if (question == QUESTION_AGAIN) return words_format("Play again? (y/n)");
    if (view->stage == STAGE_CONNECTING) return words_format("Connecting to %s...", view->server);
    if (view->stage == STAGE_LOBBY) return words_format("Waiting to be given a game...");
    if (view->stage == STAGE_WAITING) return words_format("Waiting for an opponent...");
    if (view->stage == STAGE_PLAYING)
        return words_format("Waiting for %s to move...",
                            words_player(&view->record, view->position.seat).text);
    if (view->in_tournament && view_is_seated(view))
        return words_format("Waiting for the tournament's next game...");
    if (view_is_deserted(view)) return words_format("There will be no more games in this room.");
    return words_format("Waiting for a rematch...");
}

const char *words_rules(const Game *game) {
    if (!game->has_grid)
        return "Take turns to mark a square. Three in a row, column or diagonal win.\n"
               "A move is the square's digit, laid out as on a numeric keypad.\n";
    return "Get three of your pieces in a row inside the grid. Player 1 has A B C D,\n"
           "and Player 2 has a b c d. The grid's squares are numbered as on a phone.\n"
           "  A2   place piece A on square 2, or shift it there from within the grid\n"
           "  m1   slide the grid one step towards square 1: up and to the left\n"
           "Shifts and slides begin once both players have placed two pieces. Pieces\n"
           "stay put when the grid slides; outside it they cannot move and do not count.\n"
           "The grid may not leave the board, or slide straight back.\n";
}

const char *words_commands(void) {
    return "  hint       the best move, against the computer\n"
           "  draw       offer or accept a draw     resign     give up this game\n"
           "  say TEXT   chat with your opponent    mute       hide or show their chat\n"
           "  save FILE  write the game as text     x          leave the program\n";
}
