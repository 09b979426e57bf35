/* tictactwo replay: step through a recorded game, or print its text form. */
#include "client/cli/command.h"
#include "client/term/arguments.h"
#include "client/term/records.h"

static int export(const Transcript *record) {
    Buf text = {0};
    transcript_write(record, &text);
    command_print(&text);
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    Arguments arguments;
    if (!arguments_read(argc, argv, " match export name token ca plain ascii ", &arguments) ||
        !arguments_read_record(argv[0], &arguments))
        return EXIT_USAGE;
    Transcript record;
    Fault fault;
    if (!(arguments.match ? records_fetch(&arguments.app.link, arguments.match, &record, &fault)
                          : records_load(arguments.operand, &record, &fault)))
        return command_failed("%s", fault.text);
    if (arguments.exports) return export(&record);
    arguments.app.start = START_REPLAY;
    arguments.app.saved = &record;
    return app_run(&arguments.app);
}

const Command command_replay = {
    "replay", GROUP_STUDY, "step through a finished game, or export it as text",
    "Usage: tictactwo replay FILE [OPTION]...\n"
    "       tictactwo replay [SERVER] --match NUMBER [OPTION]...\n"
    "Step through a game from a file (- is standard input) or from a server, whose\n"
    "numbers 'tictactwo history' lists. A file can be as short as: A5 a1 B2 b8\n\n"
    "  --export           print the game's text form, and do nothing else\n" HELP_PRIVATE
        HELP_DISPLAY HELP_CA "\n" HELP_SERVER,
    run};
