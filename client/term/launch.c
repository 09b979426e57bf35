#include "client/term/launch.h"

#include <sys/stat.h>

#include "client/link/ask.h"
#include "common/base/text.h"
#include "proto/reading.h"
#include "proto/saved.h"

int launch(const AppOptions *options) {
    return app_run(options, !options->plain && screen_is_possible() ? screen_open : plain_open);
}

static bool read_vs(const Argument *argument) {
    Setup *setup = argument->option->target;
    setup->vs_computer = true;
    return argument_level(argument, &setup->level);
}

Option option_vs(Setup *setup) {
    return (Option){"--vs LEVEL", "play the computer: %s", read_vs, setup, LEVEL_NAMES};
}

void launch_take_position(const CommandLine *line, const char *text, Setup *setup) {
    if (text) setup->start = options_position(line, setup_game(setup), text);
}

void launch_take_room(const CommandLine *line, const char *server, const char *room,
                      AppOptions *app) {
    options_server(line, server, &app->link);
    text_copy(app->setup.room, sizeof app->setup.room, room ? room : app->link.address.room);
}

/* As against a server. A missing file of saved games is no host to look up. */
static bool is_file(const char *operand) {
    struct stat status;
    return operand &&
           (!strcmp(operand, "-") || (!stat(operand, &status) && !S_ISDIR(status.st_mode)) ||
            strstr(operand, ".jsonl"));
}

bool launch_read_record(const CommandLine *line, const char *operand, int64_t match,
                        LinkConfig *link, Match *record, Fault *fault) {
    if (!match && !operand)
        options_misused(line, "give a FILE, or --match and a number from 'history'");
    if (!match || is_file(operand)) return saved_read(operand, match, record, fault);
    options_server(line, operand, link);
    Ask *ask = ask_look_on(link, fault);
    if (!ask) return false;
    write_int(ask_begin(ask, "record"), "match", match);
    const Json *reply = ask_send(ask, fault);
    bool found = reply && read_match(reply, 0, record, fault);
    ask_close(ask);
    return found;
}
