/* tictactwo exam: puts solved positions to a bot. */
#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/study/exam.h"
#include "client/study/solved.h"

static const char about[] =
    "Usage: tictactwo exam [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Put solved positions to a bot. Print the ones that it got wrong, each with the\n"
    "command to try it again, then its score by depth and its faults.\n"
    "\n"
    "COMMAND reads a `turn` message a line and prints a move a line. A move is right\n"
    "if it keeps the position's win or draw. A bot that looks N plies ahead gets\n"
    "every position up to depth N right.\n";

typedef struct {
    Exam exam;
    const char *position;
    int depth, each;
    bool json;
} Options;

static int sit(Options *options) {
    Exam *exam = &options->exam;
    exam->answers = mem_alloc(exam->count * sizeof(Answer));
    Fault fault;
    Buf out = {0};
    int status = EXIT_DONE;
    if (!exam_run(exam, &fault))
        status = command_failed("%s", fault.text);
    else if (options->json)
        exam_write_json(exam, &out);
    else if (options->position)
        exam_write_single(exam, &out);
    else
        exam_write_text(exam, &out);
    command_print(&out);
    free(exam->answers);
    return status;
}

static int run(const CommandLine *line) {
    Options options = {
        .exam = {game_list[0], .move_ms = QUESTION_DEFAULT_MS, .seed = 1}, .depth = 9, .each = 10};
    Exam *exam = &options.exam;
    Option rows[] = {option_game(&exam->game, NULL),
                     option_int("--depth N", &options.depth, 1, PUZZLES_MAX_DEPTH,
                                "ask depths 1 to N (default 9, at most 20)"),
                     option_int("--positions N", &options.each, 1, PUZZLES_MAX_EACH,
                                "ask N positions of each depth (default 10, at most 200)"),
                     option_int64("--seed S", &exam->seed, 0, INT64_MAX,
                                  "choose another set of positions (default 1)"),
                     option_text("--position TEXT", &options.position,
                                 "ask only this one, and show what is sent"),
                     option_move_time(&exam->move_ms),
                     option_switch("--json", &options.json, "print one line of JSON"),
                     option_note("\nExample: tictactwo exam -- python3 stdio_bot.py\n"),
                     {0}};
    exam->command = options_read(line, rows, ANY_OPERANDS);
    if (!*exam->command) options_misused(line, "name the bot's command after --");

    Puzzle puzzles[PUZZLES_MAX_DEPTH * PUZZLES_MAX_EACH];
    puzzles[0].depth = 0;
    if (options.position)
        puzzles[0].position = options_position(line, exam->game, options.position);
    Table *table = NULL;
    if (!solved_table_for(exam->game, &table)) return EXIT_FAILED;
    exam->table = table;
    exam->puzzles = puzzles;
    exam->count = options.position ? 1
                                   : puzzles_choose(exam->game, table, (uint64_t)exam->seed,
                                                    options.depth, options.each, puzzles);
    int status = sit(&options);
    table_close(table);
    return status;
}

const Command command_exam = {"exam", GROUP_PROGRAM, "score a bot on solved positions", about, run};
