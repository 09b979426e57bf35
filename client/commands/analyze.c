/* tictactwo analyze: the exact value of every legal move. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/cli/options.h"
#include "client/study/progress.h"
#include "client/term/board_text.h"
#include "common/ai/value.h"
#include "common/base/text.h"
#include "proto/writer.h"

enum { LINE_BYTES = 1024, MOVES_IN_A_ROW = 20 };

static const char about[] =
    "Usage: tictactwo analyze [OPTION]... [POSITION]...\n"
    "Give the exact value of a position and of each legal move in it. POSITION is a\n"
    "position's text in quotes, or 'start'. With neither POSITION nor --moves, read\n"
    "one position a line from standard input.\n";

typedef struct {
    const Game *game; /* NULL: by the position */
    const char *moves;
    bool json;
    Tables *tables;
    int shown, status;
} Analysis;

static void add_json(const Game *game, const MoveValues *all, Buf *out) {
    write_object(out, NULL);
    write_int(out, "value", all->best);
    write_object(out, "moves");
    for (int i = 0; i < all->count; i++) {
        char move[MOVE_TEXT_SIZE];
        game->write_move(all->moves[i], move);
        write_int(out, move, all->values[i]);
    }
    write_object_end(out);
    write_message_end(out);
}

static int compare_values(const void *a, const void *b) {
    return value_rank(*(const int *)b) - value_rank(*(const int *)a);
}

static void add_moves_of_value(const Game *game, const MoveValues *all, int value, Buf *out) {
    char words[VALUE_TEXT_SIZE], move[MOVE_TEXT_SIZE];
    buf_printf(out, "  %-12s", value_describe(value, words));
    for (int i = 0, listed = 0; i < all->count; i++) {
        if (all->values[i] != value) continue;
        if (listed && listed % MOVES_IN_A_ROW == 0) buf_printf(out, "\n  %-12s", "");
        game->write_move(all->moves[i], move);
        buf_printf(out, " %s", move);
        listed++;
    }
    buf_add_char(out, '\n');
}

static void add_table(const Game *game, const Position *position, const MoveValues *all, Buf *out) {
    char text[POSITION_TEXT_SIZE], words[VALUE_TEXT_SIZE];
    game->write_position(position, text);
    buf_printf(out, "%s\n\n", text);
    Scene scene;
    game->scene(position, 0, &scene);
    board_text_write(&scene, out);
    buf_printf(out, "\nPlayer %d moves and, with perfect play, %s%s.\n\n", position->seat,
               value_describe(all->best, words), value_unit(all->best));
    MoveValues sorted = *all;
    qsort(sorted.values, (size_t)all->count, sizeof(int), compare_values);
    for (int i = 0; i < all->count; i++)
        if (!i || sorted.values[i] != sorted.values[i - 1])
            add_moves_of_value(game, all, sorted.values[i], out);
}

static bool play_moves(const Game *game, const char *moves, Position *position, Fault *fault) {
    char *words = mem_copy_text(moves), *rest = words;
    bool played = true;
    for (const char *word; played && (word = strtok_r(rest, " ,\t\r\n", &rest));) {
        Move move;
        Fault why;
        const char *refusal = game->read_move(position, word, &move, &why);
        if (!refusal) game->play(position, move);
        if (refusal)
            played = FAIL(fault, "move '%s': %s", word, why.text);
        else if (position->result.reason)
            played = FAIL(fault, "move '%s' ends the game", word);
    }
    free(words);
    return played;
}

static void refuse(Analysis *analysis, const char *text, const char *cause) {
    analysis->status = command_failed("cannot analyze '%.60s': %s", text, cause);
    if (!analysis->json) return;
    Buf out = {0};
    write_object(&out, NULL);
    write_text(&out, "error", cause);
    write_message_end(&out);
    command_print(&out);
}

/* Returns false if there is no use in going on. */
static bool analyze(Analysis *analysis, const char *text) {
    const Game *game = analysis->game ? analysis->game : game_guess(text);
    Position position = game_start(game);
    Fault fault;
    if (!(text_same(text, "start") || game_read_start(game, text, &position, &fault)) ||
        (analysis->moves && !play_moves(game, analysis->moves, &position, &fault))) {
        refuse(analysis, text, fault.text);
        return true;
    }
    if (value_objection(game)) {
        refuse(analysis, text, value_objection(game));
        return true;
    }
    const Table *table;
    if (!progress_await_table(analysis->tables, game, &table)) {
        analysis->status = EXIT_FAILED;
        return false;
    }
    MoveValues all;
    value_of_moves(game, table, &position, &all);
    Buf out = {0};
    if (analysis->json)
        add_json(game, &all, &out);
    else
        add_table(game, &position, &all, &out);
    printf("%s%s", analysis->shown++ && !analysis->json ? "\n" : "", buf_text(&out));
    buf_free(&out);
    return true;
}

/* Each answer is flushed, so that a program can ask through a pipe and wait. */
static void analyze_input(Analysis *analysis) {
    if (isatty(STDIN_FILENO)) fputs("Type a position, or 'start'. Ctrl-D ends.\n", stderr);
    char line[LINE_BYTES];
    for (int c = 0; c != EOF && !fflush(stdout);) {
        size_t size = 0;
        for (; (c = getchar()) != EOF && c != '\n' && c != '\r'; size++)
            if (size < sizeof line - 1) line[size] = c ? (char)c : '?';
        line[size < sizeof line ? size : sizeof line - 1] = '\0';
        const char *text = text_trim(line + (strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3));
        if (size >= sizeof line)
            refuse(analysis, text, "the line is far too long for a position");
        else if (*text && !analyze(analysis, text))
            return;
    }
}

static int run(const CommandLine *line) {
    Analysis analysis = {0};
    Option options[] = {
        option_game(&analysis.game, "%s (default: whichever the position is of)"),
        option_text("--moves 'M'", &analysis.moves,
                    "play these moves first, from the start if no position is given"),
        option_switch("--json", &analysis.json,
                      "print {\"value\":n,\"moves\":{\"MOVE\":n,...}} or {\"error\":\"...\"} for "
                      "each position: n wins in n plies, -n loses in n, and 0 draws"),
        option_note("\nA move's value counts the move itself. Values assume no move limit.\n"
                    "Example: tictactwo analyze start\n"),
        {0}};
    char **positions = options_read(line, options, ANY_OPERANDS);
    analysis.tables = tables_open(NULL, NULL, NULL);
    if (*positions)
        while (*positions && analyze(&analysis, text_trim(*positions))) positions++;
    else if (analysis.moves)
        analyze(&analysis, "start");
    else
        analyze_input(&analysis);
    tables_close(analysis.tables);
    return analysis.status;
}

const Command command_analyze = {"analyze", GROUP_STUDY, "give the exact value of every legal move",
                                 about, run};
