/* tictactwo play: a person plays on a server. */
#include "client/cli/command.h"
#include "client/term/arguments.h"

static Entry choose_entry(const Arguments *arguments) {
    const Setup *setup = &arguments->app.setup;
    if (arguments->lobby) return ENTRY_LOBBY;
    if (setup->vs_computer) return ENTRY_CREATE;
    if (*setup->room) return ENTRY_JOIN_OR_CREATE;
    /* A stranger who seeks has agreed to a game and a clock, and to no other terms. */
    bool has_terms = setup->is_private || setup->seat || *setup->position || setup->move_limit;
    return has_terms ? ENTRY_CREATE : ENTRY_SEEK;
}

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv,
                        " game room name token vs seat clock position move-limit private lobby ca "
                        "timeout plain ascii ",
                        &arguments) ||
        !arguments_read_server(argv[0], &arguments))
        return EXIT_USAGE;
    AppOptions *app = &arguments.app;
    if (arguments.lobby && (*app->setup.room || app->setup.vs_computer))
        return command_misused(argv[0], "--lobby goes with neither a room nor --vs");
    app->start = START_REMOTE;
    app->link.identity = IDENTITY_PERSON;
    app->setup.entry = choose_entry(&arguments);
    return app_run(app);
}

const Command command_play = {
    "play", GROUP_PLAY, "play a friend, anyone or the computer on a server",
    "Usage: tictactwo play [SERVER] [OPTION]...\n"
    "Play on a server: with the next person who looks for a game, unless told\n"
    "otherwise. An unfinished game of yours is resumed.\n\n"
    "  --room CODE        join this room, or create it\n" HELP_VS
    "  --lobby            choose from a menu, or wait there for a tournament\n"
    "  --name NAME        play under this name (default: the last one)\n"
    "  --token TOKEN      the name's token if it is not saved here ($TICTACTWO_TOKEN)\n" HELP_GAME
    "  --clock MIN[+SEC]  minutes each, and seconds added a move, such as 5+3\n"
    "\nThese create a room, and print its code for a friend:\n"
    "  --private          keep the room out of lists and public records\n" HELP_START
    "\n" HELP_DISPLAY HELP_CA HELP_TIMEOUT "\n" HELP_SERVER,
    run};
