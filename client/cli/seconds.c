#include "client/cli/seconds.h"

#include "client/cli/command.h"
#include "client/cli/duration.h"

bool command_read_seconds(const char *name, const char *option, const char *text, int64_t min_ms,
                          int64_t *ms) {
    if (duration_read(text, 1000, ms) && *ms >= min_ms) return true;
    command_misused(name, "%s takes seconds from %g to 86400, not '%s'", option,
                    (double)min_ms / 1000, text);
    return false;
}
