/* tictactwo local: play with no server. */
#include "client/cli/command.h"
#include "client/term/arguments.h"
#include "client/term/records.h"

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv, " game vs seat position move-limit name load plain ascii ",
                        &arguments))
        return EXIT_USAGE;
    AppOptions *app = &arguments.app;
    if (arguments.operand)
        return command_misused(argv[0], "unexpected argument '%s'", arguments.operand);
    if (arguments.load && (app->setup.game || *app->setup.position || app->setup.move_limit))
        return command_misused(argv[0], "--load brings its own game, position and move limit");
    Transcript saved;
    Fault fault;
    if (arguments.load && !records_load(arguments.load, &saved, &fault))
        return command_failed("%s", fault.text);
    app->start = START_LOCAL;
    app->saved = arguments.load ? &saved : NULL;
    return app_run(app);
}

const Command command_local = {
    "local", GROUP_PLAY, "play at this keyboard: two people, or against the computer",
    "Usage: tictactwo local [OPTION]...\n"
    "Play with no server: two people at one keyboard, or one against the computer.\n\n" HELP_GAME
        HELP_VS HELP_START
    "  --load FILE        go on with a game that was written by 'save FILE'\n"
    "  --name NAME        your name; give it again for the second person's\n" HELP_DISPLAY,
    run};
