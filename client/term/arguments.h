/* The command line of the commands for people, which share most of their options. */
#pragma once

#include "client/cli/options.h"
#include "client/term/app.h"

/* Lines for a command's help. */
#define HELP_VS "  --vs LEVEL         play the computer: " LEVEL_NAMES "\n"
#define HELP_START                                                                                 \
    "  --seat 1|2         your seat; seat 1 starts\n"                                              \
    "  --position TEXT    start from this position\n"                                              \
    "  --move-limit N     a draw after N moves (100)\n"
#define HELP_PRIVATE "  --name NAME        with --token if it is not saved: for a private game\n"
#define HELP_MEMBER                                                                                \
    "  --name NAME        with --token if it is not saved: for a members-only server.\n"           \
    "                     You only look on, so a bot of that name plays on\n"
#define HELP_DISPLAY                                                                               \
    "  --plain            print lines, and do not take over the terminal\n"                        \
    "  --ascii            draw with ASCII characters only\n"

/* The text is argv's. */
typedef struct {
    AppOptions app;
    const char *operand; /* or NULL */
    const char *load;
    int64_t match, limit, before;
    bool lobby, exports, json;
} Arguments;

/* `allowed` names the options that the command takes, with a blank before and after each. These
 * three report a misuse and return false. */
bool arguments_read(int argc, char **argv, const char *allowed, Arguments *arguments);
/* Takes the operand as the server. */
bool arguments_read_server(const char *command, Arguments *arguments);
/* Takes the operand as a game's file, or as the server that has --match. */
bool arguments_read_record(const char *command, Arguments *arguments);
