#include "client/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/text.h"

int command_failed(const char *format, ...) {
    Buf line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf_printable(&line, format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "tictactwo: %s\n", buf_text(&line));
    buf_free(&line);
    return EXIT_FAILED;
}

void command_print(Buf *text) {
    fputs(buf_text(text), stdout);
    buf_free(text);
}

bool command_can_redraw(int file) {
    const char *terminal = getenv("TERM");
    return isatty(file) && terminal && strcmp(terminal, "dumb") != 0;
}
