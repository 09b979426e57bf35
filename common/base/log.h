/* A log of one line an event. The program supplies the sink, which adds the time and writes. */
#pragma once

#include "common/base/check.h"

typedef enum { LOG_DEBUG, LOG_INFO, LOG_WARN, LOG_ERROR } LogLevel;

typedef struct {
    LogLevel least;
    /* `line` is printable text with no line end. A NULL sink discards everything. */
    void (*sink)(void *context, LogLevel level, const char *line);
    void *context;
} Log;

void log_event(const Log *log, LogLevel level, const char *format, ...) PRINTF_LIKE(3, 4);
