#include "client/cli/seconds.h"

#include <stdlib.h>

#include "client/cli/command.h"

bool command_read_seconds(const char *name, const char *option, const char *text, int64_t min_ms,
                          int64_t *ms) {
    char *end;
    double least = (double)min_ms / 1000, seconds = strtod(text, &end);
    if (end != text && !*end && seconds >= least && seconds <= 86400) {
        *ms = (int64_t)(seconds * 1000 + 0.001);
        return true;
    }
    command_misused(name, "%s takes seconds from %g to 86400, not '%s'", option, least, text);
    return false;
}
