/* Finds the subcommand and runs it. */
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "client/cli/command.h"
#include "client/term/launch.h"
#include "commands.h"
#include "common/base/files.h"
#include "common/games/list.h"

#define DECLARE(name) extern const Command command_##name;
COMMANDS(DECLARE)
#define ADDRESS(name) &command_##name,
static const Command *const commands[] = {COMMANDS(ADDRESS) NULL};

static void print_overview(void) {
    static const char *const headings[GROUP_COUNT] = {"Play", "Study", "Program", "Host"};
    puts("Usage: tictactwo COMMAND [OPTION]...\n"
         "Play board games alone, at one keyboard or over a network.\n");
    for (int i = 0; i < GAME_COUNT; i++) printf("%s%s", i ? "; " : "Games: ", game_list[i]->title);
    putchar('\n');
    for (CommandGroup group = 0; group < GROUP_COUNT; group++) {
        printf("\n%s:\n", headings[group]);
        for (const Command *const *command = commands; *command; command++)
            if ((*command)->group == group)
                printf("  %-12s %s\n", (*command)->name, (*command)->summary);
    }
    puts("\n'tictactwo COMMAND --help' describes a command; --version prints the version.");
}

static bool is_help(const char *word) { return !strcmp(word, "--help") || !strcmp(word, "-h"); }

static const Command *find_command(const char *name) {
    for (const Command *const *command = commands; *command; command++)
        if (!strcmp((*command)->name, name)) return *command;
    return NULL;
}

static int run(int argc, char **argv) {
    if (argc < 2 && screen_is_possible())
        return launch(&(AppOptions){.start = START_MENU, .link.identity = IDENTITY_PERSON});
    bool help = argc > 1 && !strcmp(argv[1], "help");
    if (argc < 2 || is_help(argv[1]) || (help && argc == 2)) {
        print_overview();
        return EXIT_DONE;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("tictactwo " TICTACTWO_VERSION);
        return EXIT_DONE;
    }
    const Command *command = find_command(argv[1 + help]);
    CommandLine line = {"tictactwo", .argc = argc - 1, .argv = argv + 1};
    if (!command) options_misused(&line, "unknown command '%s'", argv[1 + help]);
    line.command = command->name;
    line.about = command->about;
    if (help) argv[2] = "--help";
    return command->run(&line);
}

int main(int argc, char **argv) {
    files_fill_standard_streams();
    setlocale(LC_CTYPE, ""); /* no more than this: other categories upset jansson's numbers */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a write past the file size limit then fails, and is reported */
    int status = run(argc, argv);
    if ((fflush(stdout) || ferror(stdout)) && status == EXIT_DONE)
        return command_failed("cannot write to standard output");
    return status;
}
