#include "common/base/log.h"

#include "common/base/text.h"

void log_event(const Log *log, LogLevel level, const char *format, ...) {
    if (!log->sink || level < log->least) return;
    Buf raw = {0}, line = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_add_printable(&line, buf_text(&raw));
    log->sink(log->context, level, buf_text(&line));
    buf_free(&raw);
    buf_free(&line);
}
