/* tictactwo solve: builds the table, or checks the one that is there. */
#include <stdio.h>

#include "client/cli/options.h"
#include "client/study/progress.h"
#include "client/study/solved.h"
#include "common/ai/crew.h"
#include "common/ai/value.h"

static int run(int argc, char **argv) {
    static const struct option known[] = {
        {"rebuild", no_argument, NULL, 'r'}, {"threads", required_argument, NULL, 't'}, {0}};
    TableOptions options = {0};
    int64_t threads = 0;
    for (int option; (option = command_option(argc, argv, known)) != -1;) {
        if (option == 'r')
            options.rebuild = true;
        else if (option != 't' ||
                 !option_int(argv[0], "--threads", optarg, 1, CREW_MAX_THREADS, &threads))
            return EXIT_USAGE;
    }
    if (optind < argc) return command_misused(argv[0], "unexpected argument '%s'", argv[optind]);
    options.threads = (int)threads;
    double started_s = progress_now_s();
    Table *table = solved_table_with(options);
    const char *path = table ? table_path(table) : NULL;
    if (path) {
        char text[VALUE_TEXT_SIZE];
        int value = value_of_position(&game_tictactwo, table, &game_tictactwo.start);
        printf("The table is ready and checked, after %.1f s: %s\n"
               "With perfect play seat 1 %s plies. 'tictactwo analyze' shows how.\n",
               progress_now_s() - started_s, path, value_describe(value, text));
    }
    table_close(table);
    return path ? EXIT_DONE : EXIT_FAILED;
}

const Command command_solve = {
    "solve", GROUP_STUDY, "build the table of exact values",
    "Usage: tictactwo solve [--rebuild] [--threads N]\n"
    "Solve Tic-Tac-Two and save the table (145 MB) in $XDG_CACHE_HOME/tictactwo, by\n"
    "default ~/.cache/tictactwo. A table that is there already is checked, and built\n"
    "anew if it is damaged. Whatever needs the table builds it too, so this only\n"
    "saves a wait later. Tic-tac-toe needs no table.\n"
    "\n"
    "  --rebuild     build it even if a sound one is there\n"
    "  --threads N   use N threads (default: one for each core; 16 at most are used)\n",
    run};
