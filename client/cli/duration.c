#include "client/cli/duration.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/check.h"
#include "proto/limits.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS };

static bool take(const char **text, int64_t unit_ms, int64_t *ms) {
    static const struct {
        const char *name;
        int64_t ms;
    } units[] = {{"ms", 1}, {"s", SECOND_MS}, {"m", MINUTE_MS}, {"h", 60 * MINUTE_MS}};
    char *end;
    double value = strtod(*text, &end);
    if (end == *text) return false;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncmp(end, units[i].name, strlen(units[i].name)) != 0) continue;
        end += strlen(units[i].name);
        unit_ms = units[i].ms;
        break;
    }
    value *= (double)unit_ms;
    if (!(value >= 0 && value <= LIMIT_CLOCK_MS)) return false;
    *ms = (int64_t)(value + 0.001); /* 0.29 s is a hair under 290 ms */
    *text = end;
    return true;
}

bool duration_read(const char *text, int64_t usual_unit_ms, int64_t *ms) {
    return take(&text, usual_unit_ms, ms) && !*text;
}

bool duration_read_clock(const char *text, int64_t *initial_ms, int64_t *increment_ms) {
    *increment_ms = 0;
    return take(&text, MINUTE_MS, initial_ms) && *initial_ms &&
           (!*text || (*text == '+' && duration_read(text + 1, SECOND_MS, increment_ms)));
}
