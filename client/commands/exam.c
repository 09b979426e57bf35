/* tictactwo exam: puts solved positions to a bot. */
#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/study/exam.h"
#include "client/study/solved.h"

#define NAME "exam"

static const char help[] =
    "Usage: tictactwo exam [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Put solved positions to a bot. Print the ones that it got wrong, each with the\n"
    "command to try it again, then its score by depth and its faults.\n"
    "\n"
    "COMMAND reads a `turn` message a line and prints a move a line. A move is right\n"
    "if it keeps the position's win or draw. A bot that looks N plies ahead gets\n"
    "every position up to depth N right.\n"
    "\n"
    "  --game GAME          tictactwo (default) or tictactoe\n"
    "  --depth N            ask depths 1 to N (default 9, at most 20)\n"
    "  --positions N        ask N positions of each depth (default 10, at most 200)\n"
    "  --seed S             choose another set of positions (default 1)\n"
    "  --position TEXT      ask only this one, and show what is sent\n"
    "  --move-time SECONDS  how long COMMAND may take for a move (default 10)\n"
    "  --json               print one line of JSON\n"
    "\n"
    "Example: tictactwo exam -- python3 stdio_bot.py\n";

typedef struct {
    Exam exam;
    const char *position;
    int64_t depth, each;
    bool json;
} Options;

static bool read_option(int option, Options *options) {
    switch (option) {
    case 'g':
        return option_game(NAME, optarg, &options->exam.game);
    case 'd':
        return option_int(NAME, "--depth", optarg, 1, PUZZLES_MAX_DEPTH, &options->depth);
    case 'n':
        return option_int(NAME, "--positions", optarg, 1, PUZZLES_MAX_EACH, &options->each);
    case 's':
        return option_int(NAME, "--seed", optarg, 0, INT64_MAX, &options->exam.seed);
    case 'p':
        options->position = optarg;
        return true;
    case 'm':
        return option_seconds(NAME, "--move-time", optarg, 1, &options->exam.move_ms);
    case 'j':
        return options->json = true;
    default:
        return false;
    }
}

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

static int run(int argc, char **argv) {
    static const struct option known[] = {{"game", required_argument, NULL, 'g'},
                                          {"depth", required_argument, NULL, 'd'},
                                          {"positions", required_argument, NULL, 'n'},
                                          {"position", required_argument, NULL, 'p'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"move-time", required_argument, NULL, 'm'},
                                          {"json", no_argument, NULL, 'j'},
                                          {0}};
    Options options = {
        .exam = {game_list[0], .move_ms = QUESTION_DEFAULT_MS, .seed = 1}, .depth = 9, .each = 10};
    Exam *exam = &options.exam;
    for (int option; (option = command_option(argc, argv, known)) != -1;)
        if (!read_option(option, &options)) return EXIT_USAGE;
    if (optind == argc) return command_misused(NAME, "name the bot's command after --");
    exam->command = argv + optind;

    Puzzle puzzles[PUZZLES_MAX_DEPTH * PUZZLES_MAX_EACH];
    puzzles[0].depth = 0;
    if (options.position &&
        !option_position(NAME, exam->game, options.position, &puzzles[0].position))
        return EXIT_USAGE;
    Table *table = NULL;
    if (!solved_table_for(exam->game, &table)) return EXIT_FAILED;
    exam->table = table;
    exam->puzzles = puzzles;
    exam->count = options.position ? 1
                                   : puzzles_choose(exam->game, table, (uint64_t)exam->seed,
                                                    (int)options.depth, (int)options.each, puzzles);
    int status = sit(&options);
    table_close(table);
    return status;
}

const Command command_exam = {NAME, GROUP_PROGRAM, "score a bot on solved positions", help, run};
