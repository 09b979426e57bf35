#include "client/cli/options.h"

#include <inttypes.h>
#include <stdlib.h>

#include "client/cli/duration.h"
#include "common/base/text.h"
#include "proto/names.h"

#define MISUSED(...) (command_misused(__VA_ARGS__), false)

bool option_game(const char *command, const char *text, const Game **game) {
    *game = game_find(text);
    return *game || MISUSED(command, "unknown game '%s': choose tictactwo or tictactoe", text);
}

bool option_int(const char *command, const char *option, const char *text, int64_t min, int64_t max,
                int64_t *value) {
    return text_to_int(text, min, max, value) ||
           MISUSED(command, "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                   option, min, max, text);
}

bool option_level(const char *command, const char *option, const char *text, Level *level) {
    return level_find(text, level) ||
           MISUSED(command, "unknown level '%s': %s takes " LEVEL_NAMES, text, option);
}

bool option_position(const char *command, const Game *game, const char *text, Position *position) {
    Fault fault;
    return game_read_start(game, text, position, &fault) ||
           MISUSED(command, "bad --position: %s", fault.text);
}

bool option_name(const char *command, const char *text) {
    const char *cause = names_player_fault(text);
    return !cause || MISUSED(command, "bad --name '%s': %s", text, cause);
}

bool option_room(const char *command, const char *text) {
    const char *cause = names_room_fault(text);
    return !cause || MISUSED(command, "bad --room '%s': %s", text, cause);
}

bool option_seconds(const char *command, const char *option, const char *text, int64_t min_ms,
                    int64_t *ms) {
    return (duration_read(text, 1000, ms) && *ms >= min_ms) ||
           MISUSED(command, "%s takes seconds from %g to %d, or a time such as 2m, not '%s'",
                   option, (double)min_ms / 1000, LIMIT_CLOCK_MS / 1000, text);
}

bool option_clock(const char *command, const char *text, PushClock *clock) {
    return duration_read_clock(text, &clock->initial_ms, &clock->increment_ms) ||
           MISUSED(command,
                   "--clock takes minutes and an increment in seconds, such as 5+3, or units, as "
                   "in 10s+100ms; not '%s'",
                   text);
}

bool option_timeout(const char *command, const char *text, LinkConfig *link) {
    int64_t ms;
    if (!option_seconds(command, "--timeout", text, 100, &ms)) return false;
    link->quiet_ms = ms / 2; /* the link waits twice: before its ping, and for the answer */
    return true;
}

bool option_server(const char *command, const char *text, LinkConfig *link) {
    if (link->token && !link->name)
        return MISUSED(command, "--token needs the --name that it belongs to");
    if (link->name && !option_name(command, link->name)) return false;
    if (link->name && !link->token) link->token = getenv("TICTACTWO_TOKEN");
    if (link->token && !*link->token) link->token = NULL;
    Fault fault;
    return server_address_parse(text, &link->address, &fault) || MISUSED(command, "%s", fault.text);
}
