#include <unistd.h>

#include "client/admin/scoreboard.h"

static int run(int argc, char **argv) {
    static const struct option options[] = {
        {"tournament", required_argument, NULL, 't'},
        {"once", no_argument, NULL, 'o'},
        DESK_OPTIONS,
        DESK_MEMBER_OPTIONS,
        {0},
    };
    Desk desk = {0};
    bool once = false;
    for (int option; (option = command_option(argc, argv, options)) != -1;) {
        bool good = desk_take_option(&desk, option, optarg);
        if (option == 'o') good = once = true;
        if (option == 't')
            good = option_int(argv[0], "--tournament", optarg, 1, INT32_MAX, &desk.tournament);
        if (!good) return EXIT_USAGE;
    }
    if (argc - optind > 1)
        return command_misused(argv[0], "unexpected argument '%s'", argv[optind + 1]);
    int status = desk_prepare(&desk, argv[0], argv[optind], false);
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
    "boards of the games in play, until it ends or you press Ctrl-C.\n\n"
    "  --tournament ID    which one (default: the newest)\n"
    "  --once             print the standings and exit, as happens in a pipe\n" DESK_HELP
        DESK_MEMBER_HELP "\n" HELP_SERVER,
    run,
};
