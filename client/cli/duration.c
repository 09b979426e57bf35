#include "client/cli/duration.h"

#include <stdlib.h>
#include <string.h>

#include "proto/limits.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS };

/* Steps past what it reads. */
static bool read_part(const char **text, double unit_ms, int64_t *ms) {
    char *end;
    double number = strtod(*text, &end);
    if (end == *text || end != *text + strspn(*text, "0123456789.")) return false;
    if (!strncmp(end, "ms", 2)) {
        unit_ms = 1;
        end += 2;
    } else if (*end == 's' || *end == 'm') {
        unit_ms = *end++ == 's' ? SECOND_MS : MINUTE_MS;
    }
    if (number * unit_ms > LIMIT_CLOCK_MS) return false;
    *ms = (int64_t)(number * unit_ms * 2 + 1) / 2;
    *text = end;
    return true;
}

bool duration_read(const char *text, int64_t *ms) {
    return read_part(&text, SECOND_MS, ms) && !*text;
}

bool duration_read_clock(const char *text, int64_t *initial_ms, int64_t *increment_ms) {
    *increment_ms = 0;
    if (!read_part(&text, MINUTE_MS, initial_ms) || !*initial_ms) return false;
    return !*text || (*text == '+' && duration_read(text + 1, increment_ms));
}
