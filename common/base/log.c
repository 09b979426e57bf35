#include "common/base/log.h"

#include <stdio.h>

#include "common/base/text.h"

void log_event(const Log *log, LogLevel level, const char *format, ...) {
    if (!log->sink || level < log->least) return;
    Buf line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf_printable(&line, format, arguments);
    va_end(arguments);
    log->sink(log->context, level, buf_text(&line));
    buf_free(&line);
}

LogValue log_value(const char *text) {
    LogValue value;
    const char *quote = strpbrk(text, " =\"\\") ? "\"" : "";
    char *at = stpcpy(value.text, quote);
    for (; *text && at < value.text + sizeof value.text - 8; text++)
        at += sprintf(at, strchr("=\"\\", *text) ? "\\u%04x" : "%c", *text);
    stpcpy(at, quote);
    return value;
}
