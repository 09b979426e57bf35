/* tictactwo replay: step through a recorded game, or print its text form. */
#include "client/term/launch.h"
#include "proto/transcript.h"

static int export(const Match *record) {
    Buf text = {0};
    transcript_write(record, &text);
    command_print(&text);
    return EXIT_DONE;
}

static int run(const CommandLine *line) {
    Match record;
    AppOptions app = {.start = START_REPLAY, .saved = &record};
    int64_t match = 0;
    bool exports = false;
    Option options[] = {
        option_switch("--export", &exports, "print the game's text form, and do nothing else"),
        OPTIONS_DISPLAY(&app),
        OPTIONS_RECORD(&match, &app.link),
        option_server_note(),
        {0}};
    const char *operand = *options_read(line, options, 1);
    Fault fault;
    if (!launch_read_record(line, operand, match, &app.link, &record, &fault))
        return command_failed("%s", fault.text);
    int status = exports ? export(&record) : launch(&app);
    match_free(&record);
    return status;
}

const Command command_replay = {
    "replay", GROUP_STUDY, "step through a finished game, or export it as text",
    "Usage: tictactwo replay FILE [--match NUMBER] [OPTION]...\n"
    "       tictactwo replay [SERVER] --match NUMBER [OPTION]...\n"
    "Step through a game from a file (- is standard input) or from a server, whose\n"
    "numbers 'tictactwo history' lists. A file can be as short as: A5 a1 B2 b8\n",
    run};
