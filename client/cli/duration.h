/* Lengths of time as people type them: a decimal number, perhaps with the unit ms, s or m. None is
 * over a day. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DURATION_CLOCK_HELP                                                                        \
    "--clock takes minutes and an increment in seconds, such as 5+3, or units, as in 10s+100ms"

/* A bare number is seconds. */
bool duration_read(const char *text, int64_t *ms);

/* "5", "5+3" or "10s+100ms": bare numbers are minutes, and then seconds. */
bool duration_read_clock(const char *text, int64_t *initial_ms, int64_t *increment_ms);
