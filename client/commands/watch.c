/* tictactwo watch: follow a room's games. */
#include "client/cli/command.h"
#include "client/term/arguments.h"

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv, " room name token ca timeout plain ascii ", &arguments) ||
        !arguments_read_server(argv[0], &arguments))
        return EXIT_USAGE;
    AppOptions *app = &arguments.app;
    if (!*app->setup.room && (app->plain || !app_has_terminal()))
        return command_misused(argv[0], "give --room CODE; 'tictactwo rooms' lists the codes");
    app->start = START_REMOTE;
    app->setup.entry = *app->setup.room ? ENTRY_WATCH : ENTRY_LOBBY;
    /* A name may be a running bot's. With none, one may sit down and play from the lobby. */
    app->link.identity = app->link.name     ? IDENTITY_ONLOOKER
                         : *app->setup.room ? IDENTITY_NONE
                                            : IDENTITY_PERSON;
    return app_run(app);
}

const Command command_watch = {
    "watch", GROUP_PLAY, "watch a game on a server",
    "Usage: tictactwo watch [SERVER] --room CODE [OPTION]...\n"
    "Watch the games in a room. On a terminal, leave out --room to choose from the\n"
    "lobby.\n\n" HELP_MEMBER HELP_DISPLAY HELP_CA HELP_TIMEOUT "\n" HELP_SERVER,
    run};
