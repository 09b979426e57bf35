/* The command line of the commands for people, which share most of their options. */
#pragma once

#include "client/term/app.h"

/* Lines for a command's help. */
#define HELP_SERVER                                                                                \
    "SERVER is host, host:port, [v6]:port, tls://host:port or a link from the web\n"               \
    "page. The default is this machine.\n"
#define HELP_CA "  --ca FILE          trust this certificate, and use TLS\n"
#define HELP_GAME "  --game GAME        tictactwo (the default) or tictactoe\n"
#define HELP_VS "  --vs LEVEL         play the computer: " LEVEL_NAMES "\n"
#define HELP_START                                                                                 \
    "  --seat 1|2         your seat; seat 1 starts\n"                                              \
    "  --position TEXT    start from this position\n"                                              \
    "  --move-limit N     a draw after N moves (100)\n"
#define HELP_DISPLAY                                                                               \
    "  --plain            print lines, and do not take over the terminal\n"                        \
    "  --ascii            draw with ASCII characters only\n"

/* The text is argv's. */
typedef struct {
    AppOptions app;
    const char *operand; /* or NULL */
    const char *load;
    int64_t match, limit, before;
    bool lobby, exports;
} Arguments;

/* `allowed` names the options that the command takes, with a blank before and after each. These two
 * report a misuse and return false. */
bool arguments_read(int argc, char **argv, const char *allowed, Arguments *arguments);
/* Takes the operand as the server. */
bool arguments_read_server(const char *command, Arguments *arguments);
