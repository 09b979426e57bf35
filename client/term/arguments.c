#include "client/term/arguments.h"

#include "client/model/words.h"
#include "common/base/text.h"

static const struct option all_options[] = {
    {"game", required_argument, NULL, 'g'},
    {"room", required_argument, NULL, 'r'},
    {"name", required_argument, NULL, 'n'},
    {"token", required_argument, NULL, 't'},
    {"vs", required_argument, NULL, 'v'},
    {"seat", required_argument, NULL, 's'},
    {"clock", required_argument, NULL, 'c'},
    {"position", required_argument, NULL, 'o'},
    {"move-limit", required_argument, NULL, 'm'},
    {"private", no_argument, NULL, 'P'},
    {"lobby", no_argument, NULL, 'L'},
    {"ca", required_argument, NULL, 'C'},
    {"timeout", required_argument, NULL, 'T'},
    {"plain", no_argument, NULL, 'p'},
    {"ascii", no_argument, NULL, 'a'},
    {"load", required_argument, NULL, 'l'},
    {"match", required_argument, NULL, 'M'},
    {"export", no_argument, NULL, 'e'},
    {"json", no_argument, NULL, 'j'},
    {"limit", required_argument, NULL, 'N'},
    {"before", required_argument, NULL, 'b'},
};

static bool read_name(const char *command, AppOptions *app) {
    app->link.name = optarg;
    app->names[app->names[0] != NULL] = optarg;
    return option_name(command, optarg);
}

static bool read_small(const char *command, const char *option, int max, int *value) {
    int64_t number = 0;
    bool good = option_int(command, option, optarg, 1, max, &number);
    *value = (int)number;
    return good;
}

static bool read_value(const char *command, int option, Arguments *arguments) {
    Setup *setup = &arguments->app.setup;
    switch (option) {
    case 'g':
        return option_game(command, optarg, &setup->game);
    case 'r':
        text_copy(setup->room, sizeof setup->room, optarg);
        return option_room(command, optarg);
    case 'n':
        return read_name(command, &arguments->app);
    case 'v':
        setup->vs_computer = true;
        return option_level(command, "--vs", optarg, &setup->level);
    case 's':
        return read_small(command, "--seat", 2, &setup->seat);
    case 'm':
        return read_small(command, "--move-limit", GAME_MAX_PLIES, &setup->move_limit);
    case 'c':
        return option_clock(command, optarg, &setup->clock);
    case 'T':
        return option_timeout(command, optarg, &arguments->app.link);
    case 'M':
        return option_int(command, "--match", optarg, 1, INT64_MAX, &arguments->match);
    case 'N':
        return option_int(command, "--limit", optarg, 1, LIMIT_PAGE, &arguments->limit);
    case 'b':
        return option_int(command, "--before", optarg, 1, INT64_MAX, &arguments->before);
    default:
        return option != '?';
    }
}

static void take_unchecked(int option, Arguments *arguments) {
    if (option == 't') arguments->app.link.token = optarg;
    if (option == 'C') arguments->app.link.ca = optarg;
    if (option == 'l') arguments->load = optarg;
    arguments->app.setup.is_private |= option == 'P';
    arguments->app.plain |= option == 'p';
    arguments->app.ascii |= option == 'a';
    arguments->lobby |= option == 'L';
    arguments->exports |= option == 'e';
    arguments->json |= option == 'j';
}

/* After the other options, since it depends on the game. */
static bool read_position(const char *command, const char *text, Setup *setup) {
    Position start;
    if (!option_position(command, setup_game(setup), text, &start)) return false;
    setup_game(setup)->write_position(&start, setup->position);
    return true;
}

bool arguments_read(int argc, char **argv, const char *allowed, Arguments *arguments) {
    struct option options[COUNT_OF(all_options) + 1] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(all_options); i++)
        if (strstr(allowed, words_format(" %s ", all_options[i].name).text))
            options[count++] = all_options[i];
    *arguments = (Arguments){0};
    const char *position = NULL;
    for (int option; (option = command_option(argc, argv, options)) != -1;) {
        if (!read_value(argv[0], option, arguments)) return false;
        take_unchecked(option, arguments);
        if (option == 'o') position = optarg;
    }
    arguments->operand = argv[optind];
    if (argc > optind + 1)
        return !command_misused(argv[0], "unexpected argument '%s'", argv[optind + 1]);
    return !position || read_position(argv[0], position, &arguments->app.setup);
}

bool arguments_read_server(const char *command, Arguments *arguments) {
    AppOptions *app = &arguments->app;
    if (!option_server(command, arguments->operand, &app->link)) return false;
    if (!*app->setup.room) memcpy(app->setup.room, app->link.address.room, CODE_SIZE);
    return true;
}

bool arguments_read_record(const char *command, Arguments *arguments) {
    if (arguments->match) return arguments_read_server(command, arguments);
    return arguments->operand ||
           !command_misused(command, "give a FILE, or --match and a number from 'history'");
}
