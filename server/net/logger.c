#include "server/net/logger.h"

#include <limits.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

#include "common/base/text.h"

enum { MOST_WAITING_BYTES = 1024 * 1024, LAST_WORDS_MS = 200 };

static const char *const level_names[] = {
    [LOG_DEBUG] = "debug", [LOG_INFO] = "info", [LOG_WARN] = "warn", [LOG_ERROR] = "error"};

bool logger_find_level(const char *name, LogLevel *level) {
    for (*level = LOG_DEBUG; *level <= LOG_ERROR; ++*level)
        if (text_same(name, level_names[*level])) return true;
    return false;
}

static void begin_line(Buf *out, LogLevel level) {
    struct timespec now;
    struct tm parts;
    char stamp[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    buf_printf(out, "%s.%03ldZ %s ", stamp, now.tv_nsec / 1000000, level_names[level]);
}

static void take_line(void *context, LogLevel level, const char *line) {
    Logger *logger = context;
    if (logger->waiting.size > MOST_WAITING_BYTES) {
        logger->lost++;
        return;
    }
    if (logger->lost) {
        begin_line(&logger->waiting, LOG_WARN);
        buf_printf(&logger->waiting, "lost %zu log lines: nobody was reading\n", logger->lost);
        logger->lost = 0;
    }
    begin_line(&logger->waiting, level);
    buf_add_text(&logger->waiting, line);
    buf_add_char(&logger->waiting, '\n');
}

Log logger_log(Logger *logger, LogLevel least) { return (Log){least, take_line, logger}; }

/* The descriptor is shared with the shell, so it cannot be made non-blocking; but a pipe that polls
 * as writable takes PIPE_BUF bytes at once. */
static void write_waiting(Buf *waiting, int patience_ms) {
    struct pollfd error = {.fd = STDERR_FILENO, .events = POLLOUT};
    size_t done = 0;
    while (done < waiting->size && poll(&error, 1, patience_ms) > 0) {
        size_t left = waiting->size - done;
        ssize_t written = write(error.fd, waiting->data + done, left < PIPE_BUF ? left : PIPE_BUF);
        done += written > 0 ? (size_t)written : left;
    }
    if (done) buf_consume(waiting, done);
}

void logger_flush(Logger *logger) { write_waiting(&logger->waiting, 0); }

void logger_close(Logger *logger) {
    write_waiting(&logger->waiting, LAST_WORDS_MS);
    buf_free(&logger->waiting);
}
