/* tictactwo solve: builds the tables, or checks those that are there. */
#include <stdio.h>

#include "client/cli/options.h"
#include "client/study/progress.h"
#include "common/ai/parallel.h"
#include "common/ai/value.h"

/* False unless the table ends up in its file. */
static bool solve(Tables *tables, const Game *game) {
    double started_s = progress_now_s();
    const Table *table;
    if (!progress_await_table(tables, game, &table) || !table_path(table)) return false;
    Position start = game_start(game);
    int value = value_of_position(game, table, &start);
    char text[VALUE_TEXT_SIZE];
    printf("The %s table is ready and checked, after %.1f s: %s\n"
           "With perfect play seat %d %s%s. 'tictactwo analyze' shows how.\n",
           game->title, progress_now_s() - started_s, table_path(table), start.seat,
           value_describe(value, text), value_unit(value));
    return true;
}

static int run(const CommandLine *line) {
    TableOptions options = {0};
    const Game *game = NULL;
    Option rows[] = {
        option_game(&game, "%s (default: each that has a table)"),
        option_switch("--rebuild", &options.rebuild, "build it even if a sound one is there"),
        option_int("--threads N", &options.solving.threads, 1, PARALLEL_MAX_THREADS,
                   "use N threads (default: one for each core; 16 at most are used)"),
        {0}};
    options_read(line, rows, 0);
    if (game && !table_needed(game)) options_misused(line, "%s has no table to build", game->title);
    Tables *tables = tables_open(&options, NULL, NULL);
    int status = EXIT_DONE;
    for (int i = 0; i < GAME_COUNT; i++)
        if ((game ? game == game_list[i] : table_needed(game_list[i])) &&
            !solve(tables, game_list[i]))
            status = EXIT_FAILED;
    tables_close(tables);
    return status;
}

const Command command_solve = {
    "solve", GROUP_STUDY, "build the tables of exact values",
    "Usage: tictactwo solve [--game GAME] [--rebuild] [--threads N]\n"
    "Save the exact values of the solved games that are too large to search, in\n"
    "$XDG_CACHE_HOME/tictactwo, by default ~/.cache/tictactwo. A table that is there\n"
    "already is checked, and built anew if it is damaged. Whatever needs the table\n"
    "builds it too, so this only saves a wait later.\n",
    run};
