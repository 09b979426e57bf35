/* tictactwo review: a finished game, with the verdict on each move. */
#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/model/words.h"
#include "client/study/solved.h"
#include "client/term/arguments.h"
#include "client/term/plain_board.h"
#include "common/ai/value.h"
#include "proto/writer.h"

static const char about[] =
    "Usage: tictactwo review FILE [--json]\n"
    "       tictactwo review [SERVER] --match NUMBER [OPTION]...\n"
    "Go through a game and mark each move that threw away a win or a draw, with a\n"
    "better one. The game comes from a file (- is standard input), which can be as\n"
    "short as A5 a1 B2 b8, or from a server, whose numbers 'tictactwo history' lists.\n";

typedef struct {
    int seat;
    Judgement judgement;
    char move[MOVE_TEXT_SIZE], better[MOVE_TEXT_SIZE], after[POSITION_TEXT_SIZE];
} Ply;

static void judge_all(const Transcript *record, const Table *table, Ply *plies) {
    const Game *game = record->game;
    Position position = record->start;
    for (int i = 0; i < record->plies; i++) {
        Ply *ply = &plies[i];
        *ply = (Ply){position.seat, value_judge(game, table, &position, record->moves[i])};
        game->write_move(record->moves[i], ply->move);
        if (ply->judgement.better) game->write_move(ply->judgement.better, ply->better);
        game->play(&position, record->moves[i]);
        game->write_position(&position, ply->after);
    }
}

static void add_ply(const Ply *ply, int number, int plies_left, Buf *out) {
    static const char *const remarks[VERDICT_COUNT] = {
        "", "", "?? threw away the win: ", "?? threw away the draw: "};
    Judgement judgement = ply->judgement;
    char value[VALUE_TEXT_SIZE];
    buf_printf(out, "%4d. %6d  %-4s  %-*s", number, ply->seat, ply->move, judgement.better ? 13 : 0,
               value_describe(judgement.value, value));
    if (judgement.better)
        buf_printf(out, "%s%s %s", remarks[judgement.verdict], ply->better,
                   value_describe(judgement.best, value));
    if (abs(judgement.best ? judgement.best : judgement.value) > plies_left)
        buf_add_text(out, " (past the move limit)");
    buf_add_char(out, '\n');
}

static void add_summary(const Transcript *record, const Ply *plies, int seat, Buf *out) {
    int counts[VERDICT_COUNT] = {0}, moves = 0;
    for (int i = 0; i < record->plies; i++) {
        counts[plies[i].judgement.verdict] += plies[i].seat == seat;
        moves += plies[i].seat == seat;
    }
    if (moves)
        buf_printf(out, "%s: %d of %d moves kept the value; wins thrown away: %d, draws: %d.\n",
                   words_player(record, seat).text, counts[VERDICT_BEST] + counts[VERDICT_GOOD],
                   moves, counts[VERDICT_THREW_WIN], counts[VERDICT_THREW_DRAW]);
}

static void add_text(const Transcript *record, const Ply *plies, Buf *out) {
    buf_printf(out, "%s: %s against %s\n\n Ply  Player  Move  Value        Better\n",
               record->game->title, words_player(record, 1).text, words_player(record, 2).text);
    for (int i = 0; i < record->plies; i++) add_ply(&plies[i], i + 1, record->move_limit - i, out);
    buf_add_char(out, '\n');
    Position end = transcript_position(record, record->plies);
    plain_board_write(record->game, &end, out);
    buf_printf(out, "\n%s\n",
               record->result.reason ? words_result(record).text : "The game is unfinished.");
    for (int seat = 1; seat <= 2; seat++) add_summary(record, plies, seat, out);
}

static void add_json(const Transcript *record, const Ply *plies, Buf *out) {
    char start[POSITION_TEXT_SIZE];
    record->game->write_position(&record->start, start);
    write_object(out, NULL);
    write_text(out, "game", record->game->name);
    write_text(out, "start", start);
    write_array(out, "plies");
    for (const Ply *ply = plies; ply < plies + record->plies; ply++) {
        write_object(out, NULL);
        write_int(out, "seat", ply->seat);
        write_text(out, "move", ply->move);
        write_text(out, "position", ply->after);
        write_int(out, "best", ply->judgement.best);
        write_int(out, "value", ply->judgement.value);
        write_text(out, "verdict", verdict_code(ply->judgement.verdict));
        write_text(out, "better", *ply->better ? ply->better : NULL);
        write_object_end(out);
    }
    write_array_end(out);
    write_message_end(out);
}

static int review(const Transcript *record, bool json) {
    Table *table = NULL;
    if (!solved_table_for(record->game, &table)) return EXIT_FAILED;
    Ply plies[GAME_MAX_PLIES] = {0};
    judge_all(record, table, plies);
    table_close(table);
    Buf out = {0};
    (json ? add_json : add_text)(record, plies, &out);
    command_print(&out);
    return EXIT_DONE;
}

static int run(const CommandLine *line) {
    LinkConfig link = {0};
    int64_t match = 0;
    bool json = false;
    Option options[] = {
        option_switch("--json", &json, "print one line of JSON, with plies as in the protocol"),
        OPTIONS_RECORD(&match, &link),
        option_server_note(),
        {0}};
    const char *operand = *options_read(line, options, 1);
    Transcript record;
    Fault fault;
    if (!arguments_record(line, operand, match, &link, &record, &fault))
        return command_failed("%s", fault.text);
    return review(&record, json);
}

const Command command_review = {"review", GROUP_STUDY,
                                "mark the moves that threw away a win or a draw", about, run};
