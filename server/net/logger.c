#include "server/net/logger.h"

#include <time.h>

#include "common/base/text.h"

static const char *const level_names[] = {
    [LOG_DEBUG] = "debug", [LOG_INFO] = "info", [LOG_WARN] = "warn", [LOG_ERROR] = "error"};

bool logger_find_level(const char *name, LogLevel *level) {
    for (*level = LOG_DEBUG; *level <= LOG_ERROR; ++*level)
        if (text_same(name, level_names[*level])) return true;
    return false;
}

static void take_line(void *errors, LogLevel level, const char *text) {
    struct timespec now;
    struct tm parts;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    Buf line = {0};
    buf_printf(&line, "%s.%03ldZ %s %s\n", stamp, now.tv_nsec / 1000000, level_names[level], text);
    output_add(errors, line.data, line.size);
    buf_free(&line);
}

Log logger_log(Output *errors, LogLevel least) { return (Log){least, take_line, errors}; }
