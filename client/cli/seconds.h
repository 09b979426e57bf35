/* Options that take a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads a duration of at least `min_ms`, or reports the misuse and returns false. */
bool command_read_seconds(const char *name, const char *option, const char *text, int64_t min_ms,
                          int64_t *ms);
