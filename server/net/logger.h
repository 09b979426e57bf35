/* The log's way to standard error. Lines gather and go out in one write, and a reader that stops
 * reading costs log lines, never a stalled game. For the loop's thread only. {0} is ready; the
 * holder calls logger_close. */
#pragma once

#include <stdbool.h>

#include "common/base/buf.h"
#include "common/base/log.h"

typedef struct {
    Buf waiting;
    size_t lost;
} Logger;

Log logger_log(Logger *logger, LogLevel least);
/* Writes what standard error will take without blocking. */
void logger_flush(Logger *logger);
void logger_close(Logger *logger);

bool logger_find_level(const char *name, LogLevel *level);
