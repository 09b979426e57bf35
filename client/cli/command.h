/* What the subcommands of `tictactwo` share. client/commands/NAME.c defines `command_NAME`, and the
 * build finds it. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

#include "common/base/buf.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef enum { GROUP_PLAY, GROUP_STUDY, GROUP_PROGRAM, GROUP_HOST, GROUP_COUNT } CommandGroup;

typedef struct {
    const char *name;
    CommandGroup group;
    const char *summary; /* one short line for the list of commands */
    const char *help;    /* all of --help, starting with "Usage: " */
    /* argv[0] is the command's name; --help has been dealt with. Returns the exit status. */
    int (*run)(int argc, char **argv);
} Command;

/* getopt_long for long options alone. Returns the option's `val`, -1 at the end, or '?' after
 * reporting an unknown option or a missing value. Other arguments are then at argv[optind]. */
int command_option(int argc, char **argv, const struct option *options);

/* Report on standard error, as printable text, and return EXIT_USAGE and EXIT_FAILED. */
int command_misused(const char *name, const char *format, ...) PRINTF_LIKE(2, 3);
int command_failed(const char *format, ...) PRINTF_LIKE(1, 2);

/* Writes the text to standard output, and frees it. */
void command_print(Buf *text);

/* Whether the descriptor is a terminal on which lines can be drawn over. */
bool command_can_redraw(int file);
