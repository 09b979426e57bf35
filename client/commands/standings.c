#include <unistd.h>

#include "client/admin/scoreboard.h"

static int run(const CommandLine *line) {
    Desk desk = {0};
    bool once = false;
    Option options[] = {
        OPTION_TOURNAMENT(&desk),
        option_switch("--once", &once, "print the standings and exit, as happens in a pipe"),
        OPTIONS_DESK(&desk),
        OPTIONS_MEMBER(&desk),
        option_server_note(),
        {0}};
    int status = desk_prepare(&desk, line, *options_read(line, options, 1), false);
    desk_begin(&desk, "standings");
    if (!status && !desk_call(&desk)) status = EXIT_FAILED;
    if (!status && (once || desk.form != OUTPUT_TABLE || !command_can_redraw(STDOUT_FILENO)))
        scoreboard_print(&desk);
    else if (!status && !scoreboard_follow(&desk))
        status = EXIT_FAILED;
    desk_close(&desk);
    return status;
}

const Command command_standings = {
    "standings",
    GROUP_HOST,
    "show a tournament's standings and boards, live",
    "Usage: tictactwo standings [SERVER] [OPTION]...\n"
    "Show a tournament's standings. On a terminal they stay up to date, with the\n"
    "boards of the games in play, until it ends or you press Ctrl-C.\n",
    run,
};
