/* Command lines. A program states its options once, as an array of Option that ends with {0}; the
 * array both reads the command line and writes --help. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/fault.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

typedef struct {
    const char *program;
    const char *command; /* the subcommand, or NULL */
    const char *about;   /* what --help prints above the options, starting with "Usage: " */
    int argc;
    char **argv;           /* argv[0] is skipped */
    const char *variables; /* with "APP_", an absent --a-b is taken from $APP_A_B; or NULL */
} CommandLine;

typedef struct Option Option;

/* One value, on its way to an option's target. */
typedef struct {
    const Option *option;
    const char *name; /* "--a-b" or "APP_A_B" */
    const char *text; /* "yes" for a switch on the command line */
    Fault *fault;
} Argument;

struct Option {
    const char *form; /* "--depth N", or "--json" for a switch; NULL in a note */
    const char *help; /* is wrapped to fit, and "%s" in it stands for `takes`; NULL hides the row */
    /* Stores the value. If it fails with no fault, the message is "NAME takes TAKES, not 'TEXT'".
     */
    bool (*read)(const Argument *argument);
    void *target;
    const char *takes;
    int64_t min, max;
    int given; /* how often; counted by options_read */
};

/* Text that --help prints as it is, between the rows. */
Option option_note(const char *text);
Option option_switch(const char *form, bool *on, const char *help);
/* The text stays argv's or the environment's. */
Option option_text(const char *form, const char **text, const char *help);
Option option_int(const char *form, int *number, int min, int max, const char *help);
Option option_int64(const char *form, int64_t *number, int64_t min, int64_t max, const char *help);

enum { ANY_OPERANDS = INT32_MAX };

/* Fills the targets and returns the other arguments, which end with NULL. It ends the program after
 * printing --help, and on wrong usage. */
char **options_read(const CommandLine *line, Option *options, int most_operands);

/* Whether one of the words before any "--" is this one. */
bool options_mention(const CommandLine *line, const char *word);

/* Reports wrong usage, as printable text, and ends the program with EXIT_USAGE. */
_Noreturn void options_misused(const CommandLine *line, const char *format, ...) PRINTF_LIKE(2, 3);
