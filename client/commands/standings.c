#include <unistd.h>

#include "client/admin/scoreboard.h"

static bool show(Session *session, bool once) {
    session_begin(session, "standings");
    if (!session_send(session)) return false;
    if (!once && session->format == PRINT_TABLE && command_can_redraw(STDOUT_FILENO))
        return scoreboard_follow(session);
    scoreboard_print(session);
    return true;
}

static int run(const CommandLine *line) {
    Session session = {0};
    bool once = false;
    Option options[] = {
        option_tournament(&session),
        option_switch("--once", &once, "print the standings and exit, as happens in a pipe"),
        OPTIONS_SESSION(&session),
        OPTIONS_MEMBER(&session),
        option_server_note(),
        {0}};
    bool opened = session_open(&session, line, *options_read(line, options, 1), false);
    return session_end(&session, opened && show(&session, once));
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
