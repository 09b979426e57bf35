/* What the subcommands of `tictactwo` share. client/commands/NAME.c defines `command_NAME`, and the
 * build finds it. */
#pragma once

#include <getopt.h>

#include "common/rules/game.h"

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

/* Read an option's value, or report the misuse and return false. */
bool command_read_game(const char *name, const char *text, const Game **game);
bool command_read_int(const char *name, const char *option, const char *text, int64_t min,
                      int64_t max, int64_t *value);
