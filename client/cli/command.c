#include "client/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/text.h"

static void PRINTF_LIKE(1, 0) report(const char *format, va_list arguments) {
    Buf line = {0};
    text_vprintf_printable(&line, format, arguments);
    fflush(stdout);
    fprintf(stderr, "tictactwo: %s\n", buf_text(&line));
    buf_free(&line);
}

int command_misused(const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'tictactwo %s%s--help'.\n", name, *name ? " " : "");
    return EXIT_USAGE;
}

int command_failed(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    report(format, arguments);
    va_end(arguments);
    return EXIT_FAILED;
}

int command_option(int argc, char **argv, const struct option *options) {
    opterr = 0;
    int option = getopt_long(argc, argv, ":", options, NULL);
    const char *word = argv[optind - 1];
    if (option == ':')
        command_misused(argv[0], "%s needs a value", word);
    else if (option == '?' && optopt && strncmp(word, "--", 2) != 0)
        command_misused(argv[0], "unknown option -%c", optopt);
    else if (option == '?')
        command_misused(argv[0], "unknown option %s", word);
    return option == ':' ? '?' : option;
}

void command_print(Buf *text) {
    fputs(buf_text(text), stdout);
    buf_free(text);
}

bool command_can_redraw(int file) {
    const char *terminal = getenv("TERM");
    return isatty(file) && terminal && strcmp(terminal, "dumb") != 0;
}
