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

/* Somebody's text, as the value of a `key=value` field. If it could be taken for more than that, it
 * becomes a JSON string in which "=" is escaped too. A long one is cut. */
typedef struct {
    char text[256];
} LogValue;

LogValue log_value(const char *text);
