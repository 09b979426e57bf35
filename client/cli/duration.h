/* Times as people type them: a number, perhaps with a fraction, and the unit ms, s, m or h. Each
 * is at most LIMIT_CLOCK_MS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A number with no unit counts `usual_unit_ms`. */
bool duration_read(const char *text, int64_t usual_unit_ms, int64_t *ms);

/* "5+3" is five minutes and three seconds a move; "10s+100ms" and "5" are clocks too. */
bool duration_read_clock(const char *text, int64_t *initial_ms, int64_t *increment_ms);
