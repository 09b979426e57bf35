#include "client/term/arguments.h"

#include "client/term/records.h"
#include "common/base/text.h"

static bool read_vs(const Argument *argument) {
    Setup *setup = argument->option->target;
    setup->vs_computer = true;
    return argument_level(argument, &setup->level);
}

Option option_vs(Setup *setup) {
    return (Option){"--vs LEVEL", "play the computer: %s", read_vs, setup, LEVEL_NAMES};
}

void arguments_position(const CommandLine *line, const char *text, Setup *setup) {
    if (!text) return;
    Position start = options_position(line, setup_game(setup), text);
    setup_game(setup)->write_position(&start, setup->position);
}

void arguments_room(const CommandLine *line, const char *server, const char *room,
                    AppOptions *app) {
    options_server(line, server, &app->link);
    text_copy(app->setup.room, sizeof app->setup.room, room ? room : app->link.address.room);
    app->names[0] = app->link.name;
}

bool arguments_record(const CommandLine *line, const char *operand, int64_t match, LinkConfig *link,
                      Transcript *record, Fault *fault) {
    if (!match && !operand)
        options_misused(line, "give a FILE, or --match and a number from 'history'");
    if (!match) return records_load(operand, record, fault);
    options_server(line, operand, link);
    return records_fetch(link, match, record, fault);
}
