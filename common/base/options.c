#include "common/base/options.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/base/text.h"

enum { MOST_ROWS = 64, NAME_BYTES = 48, FIRST_ROW_CODE = 256, HELP_COLUMNS = 80 };

static bool is_among(const char *text, const char *const *words) {
    while (*words && !text_same(text, *words)) words++;
    return *words;
}

static bool read_switch(const Argument *argument) {
    bool *on = argument->option->target;
    *on = is_among(argument->text, (const char *[]){"1", "yes", "true", "on", NULL});
    return *on || is_among(argument->text, (const char *[]){"0", "no", "false", "off", NULL});
}

static bool read_text(const Argument *argument) {
    *(const char **)argument->option->target = argument->text;
    return true;
}

static bool read_number(const Argument *argument, int64_t *number) {
    const Option *option = argument->option;
    return text_to_int(argument->text, option->min, option->max, number) ||
           FAIL(argument->fault,
                "%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", argument->name,
                option->min, option->max, argument->text);
}

static bool read_int64(const Argument *argument) {
    return read_number(argument, argument->option->target);
}

static bool read_int(const Argument *argument) {
    int64_t number;
    if (!read_number(argument, &number)) return false;
    *(int *)argument->option->target = (int)number;
    return true;
}

Option option_note(const char *text) { return (Option){.help = text}; }

Option option_switch(const char *form, bool *on, const char *help) {
    return (Option){form, help, read_switch, on, "yes or no"};
}

Option option_text(const char *form, const char **text, const char *help) {
    return (Option){form, help, read_text, text};
}

Option option_int(const char *form, int *number, int min, int max, const char *help) {
    return (Option){form, help, read_int, number, .min = min, .max = max};
}

Option option_int64(const char *form, int64_t *number, int64_t min, int64_t max, const char *help) {
    return (Option){form, help, read_int64, number, .min = min, .max = max};
}

void options_misused(const CommandLine *line, const char *format, ...) {
    Buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf_printable(&cause, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s: %s\nTry '%s%s%s --help'.\n", line->program, buf_text(&cause),
            line->program, line->command ? " " : "", line->command ? line->command : "");
    buf_free(&cause);
    exit(EXIT_USAGE);
}

static bool is_row(const Option *option) { return option->form || option->help; }

static void print_option(const Option *option, int indent) {
    Buf help = {0};
    const char *gap = strstr(option->help, "%s");
    if (gap) buf_printf(&help, "%.*s%s", (int)(gap - option->help), option->help, option->takes);
    buf_add_text(&help, gap ? gap + 2 : option->help);
    int column = printf("  %-*s", indent - 2, option->form);
    for (char *rest = help.data, *word; (word = strsep(&rest, " "));) {
        if (column + 1 + (int)strlen(word) > HELP_COLUMNS) column = printf("\n%*s", indent, "") - 1;
        column += printf(" %s", word);
    }
    putchar('\n');
    buf_free(&help);
}

static _Noreturn void print_help(const CommandLine *line, const Option *options) {
    size_t widest = 0;
    for (const Option *option = options; is_row(option); option++)
        if (option->form && strlen(option->form) > widest) widest = strlen(option->form);
    printf("%s\n", line->about);
    for (const Option *option = options; is_row(option); option++)
        if (!option->form)
            fputs(option->help, stdout);
        else if (option->help)
            print_option(option, (int)widest + 3);
    if (!fflush(stdout) && !ferror(stdout)) exit(EXIT_DONE);
    fprintf(stderr, "%s: cannot write to standard output\n", line->program);
    exit(EXIT_FAILED);
}

static void take(const CommandLine *line, Option *option, const char *name, const char *text) {
    Fault fault = {""};
    option->given++;
    if (option->read(&(Argument){option, name, text, &fault})) return;
    if (*fault.text) options_misused(line, "%s", fault.text);
    options_misused(line, "%s takes %s, not '%s'", name, option->takes, text);
}

static void take_variable(const CommandLine *line, Option *option, const char *name) {
    char variable[2 * NAME_BYTES];
    snprintf(variable, sizeof variable, "%s%s", line->variables, name);
    for (char *at = variable; *at; at++) *at = *at == '-' ? '_' : text_upper(*at);
    const char *text = getenv(variable);
    if (text && *text) take(line, option, variable, text);
}

bool options_mention(const CommandLine *line, const char *word) {
    for (int i = 1; i < line->argc && strcmp(line->argv[i], "--") != 0; i++)
        if (!strcmp(line->argv[i], word)) return true;
    return false;
}

char **options_read(const CommandLine *line, Option *options, int most_operands) {
    if (options_mention(line, "--help") || options_mention(line, "-h")) print_help(line, options);
    char names[MOST_ROWS][NAME_BYTES];
    struct option known[MOST_ROWS + 1] = {0};
    for (int row = 0, count = 0; is_row(&options[row]); row++) {
        CHECK(row < MOST_ROWS);
        const char *form = options[row].form;
        if (!form) continue;
        int length = (int)strcspn(form, " ");
        snprintf(names[row], NAME_BYTES, "%.*s", length, form);
        known[count++] =
            (struct option){names[row] + 2, !!form[length], NULL, FIRST_ROW_CODE + row};
    }

    opterr = optind = 0;
    for (int code; (code = getopt_long(line->argc, line->argv, ":", known, NULL)) != -1;) {
        const char *word = line->argv[optind - 1];
        if (code == ':') options_misused(line, "%s needs a value", word);
        if (code == '?' && optopt >= FIRST_ROW_CODE)
            options_misused(line, "%s takes no value", names[optopt - FIRST_ROW_CODE]);
        if (code == '?' && optopt) options_misused(line, "unknown option -%c", optopt);
        if (code == '?') options_misused(line, "unknown option %s", word);
        int row = code - FIRST_ROW_CODE;
        take(line, &options[row], names[row], optarg ? optarg : "yes");
    }
    if (line->argc - optind > most_operands)
        options_misused(line, "unexpected argument '%s'", line->argv[optind + most_operands]);

    for (const struct option *each = known; line->variables && each->name; each++) {
        Option *option = &options[each->val - FIRST_ROW_CODE];
        if (!option->given) take_variable(line, option, each->name);
    }
    return line->argv + optind;
}
