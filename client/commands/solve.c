/* tictactwo solve: builds the table, or checks the one that is there. */
#include <stdio.h>

#include "client/cli/options.h"
#include "client/study/progress.h"
#include "client/study/solved.h"
#include "common/ai/crew.h"
#include "common/ai/value.h"

static int run(const CommandLine *line) {
    TableOptions options = {0};
    Option rows[] = {
        option_switch("--rebuild", &options.rebuild, "build it even if a sound one is there"),
        option_int("--threads N", &options.threads, 1, CREW_MAX_THREADS,
                   "use N threads (default: one for each core; 16 at most are used)"),
        {0}};
    options_read(line, rows, 0);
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
    "Save the exact values of a game that is too large to search in\n"
    "$XDG_CACHE_HOME/tictactwo, by default ~/.cache/tictactwo. A table that is there\n"
    "already is checked, and built anew if it is damaged. Whatever needs the table\n"
    "builds it too, so this only saves a wait later.\n",
    run};
