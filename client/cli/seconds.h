/* Options that take a time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Reads seconds, with any fraction, from `min_ms` to a day; or reports the misuse. */
bool command_read_seconds(const char *name, const char *option, const char *text, int64_t min_ms,
                          int64_t *ms);
