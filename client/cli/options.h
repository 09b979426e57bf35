/* The options that several commands take, so that all read and describe them alike. Each function
 * reads a value, or reports the misuse of `command` and returns false. */
#pragma once

#include "client/cli/command.h"
#include "client/link/link.h"
#include "common/ai/level.h"

/* Lines for a command's help. */
#define HELP_SERVER                                                                                \
    "SERVER is host, host:port, [v6]:port, tls://host:port or a link from the web\n"               \
    "page. The default is this machine.\n"
#define HELP_CA "  --ca FILE          trust this certificate, and use TLS\n"
#define HELP_GAME "  --game GAME        tictactwo (default) or tictactoe\n"
#define HELP_TIMEOUT                                                                               \
    "  --timeout SECONDS  reconnect once the server has been silent this long (10)\n"

bool option_game(const char *command, const char *text, const Game **game);
bool option_int(const char *command, const char *option, const char *text, int64_t min, int64_t max,
                int64_t *value);
bool option_level(const char *command, const char *option, const char *text, Level *level);
bool option_position(const char *command, const Game *game, const char *text, Position *position);

/* These two only check the text. */
bool option_name(const char *command, const char *text);
bool option_room(const char *command, const char *text);

/* Times, in the forms of client/cli/duration.h. */
bool option_seconds(const char *command, const char *option, const char *text, int64_t min_ms,
                    int64_t *ms);
bool option_clock(const char *command, const char *text, PushClock *clock);
bool option_timeout(const char *command, const char *text, LinkConfig *link);

/* Call it after the options. Reads SERVER, or NULL for this machine, checks the name and the token
 * that were given, and takes a missing token from $TICTACTWO_TOKEN. */
bool option_server(const char *command, const char *text, LinkConfig *link);
