#include "client/bot/bot.h"
#include "client/cli/options.h"
#include "client/study/solved.h"

static const char help[] =
    "Usage: tictactwo bot [SERVER] [OPTION]... --level LEVEL\n"
    "       tictactwo bot [SERVER] [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Put a built-in player or your own program on a server. With no --games, --vs or\n"
    "--room it stays and plays what it is given, as in a tournament.\n"
    "\n"
    "COMMAND reads a `turn` message, one line of JSON, whenever it is to move, and\n"
    "prints one of the turn's \"legal\" moves on a line. Its standard error is passed\n"
    "on. If it fails you are told how, that game is resigned, and it starts again.\n"
    "\n"
    "  --name NAME          the bot's name\n"
    "  --token TOKEN        a registered name's token (or $TICTACTWO_TOKEN); saved\n"
    "  --level LEVEL        " LEVEL_NAMES "\n"
    "  --game GAME          tictactwo (default) or tictactoe\n"
    "  --games N            seek N games, then exit\n"
    "  --vs LEVEL           play them against the server's computer (default: one)\n"
    "  --room CODE          join or create this room; play until the opponent leaves\n"
    "  --parallel N         have up to N of the games in play at once (default 1)\n"
    "  --jobs N             run up to N copies of COMMAND when turns wait (default 1)\n"
    "  --move-time SECONDS  how long COMMAND may take for a move (default 10)\n"
    "  --timeout SECONDS    reconnect once the server has been silent this long (10)\n"
    "  --ca FILE            trust this certificate, and use TLS\n"
    "\n" HELP_SERVER
    "Example: tictactwo bot --name mine --vs easy --games 10 -- python3 stdio_bot.py\n";

static bool read_option(int option, BotConfig *config) {
    Level level;
    switch (option) {
    case 'n':
        config->link.name = optarg;
        config->link.identity = IDENTITY_BOT;
        return true;
    case 't':
        config->link.token = optarg;
        return true;
    case 'c':
        config->link.ca = optarg;
        return true;
    case 'r':
        config->room = optarg;
        return option_room("bot", optarg);
    case 'l':
        return option_level("bot", "--level", optarg, &config->mind.level);
    case 'v':
        config->opponent = optarg;
        return option_level("bot", "--vs", optarg, &level);
    case 'g':
        return option_game("bot", optarg, &config->game);
    case 'N':
        return option_int("bot", "--games", optarg, 1, INT32_MAX, &config->games);
    case 'P':
        return option_int("bot", "--parallel", optarg, 1, LIMIT_PLAYER_ROOMS, &config->parallel);
    case 'j':
        return option_int("bot", "--jobs", optarg, 1, MIND_MAX_JOBS, &config->mind.jobs);
    case 'm':
        return option_seconds("bot", "--move-time", optarg, 1, &config->move_ms);
    case 'p':
        return option_timeout("bot", optarg, &config->link);
    default:
        return false;
    }
}

static int read_arguments(int argc, char **argv, BotConfig *config) {
    static const struct option options[] = {{"name", required_argument, NULL, 'n'},
                                            {"token", required_argument, NULL, 't'},
                                            {"level", required_argument, NULL, 'l'},
                                            {"game", required_argument, NULL, 'g'},
                                            {"games", required_argument, NULL, 'N'},
                                            {"vs", required_argument, NULL, 'v'},
                                            {"room", required_argument, NULL, 'r'},
                                            {"parallel", required_argument, NULL, 'P'},
                                            {"jobs", required_argument, NULL, 'j'},
                                            {"move-time", required_argument, NULL, 'm'},
                                            {"timeout", required_argument, NULL, 'p'},
                                            {"ca", required_argument, NULL, 'c'},
                                            {0}};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0) own++;
    if (own + 1 < argc) config->mind.command = argv + own + 1;
    for (int option; (option = command_option(own, argv, options)) != -1;)
        if (!read_option(option, config)) return EXIT_USAGE;

    if (own - optind > 1)
        return command_misused("bot", "unexpected '%s': put -- before the command",
                               argv[optind + 1]);
    if ((config->mind.level != LEVEL_COUNT) == (config->mind.command != NULL))
        return command_misused("bot", "give either --level LEVEL or -- COMMAND");
    if (!option_server("bot", optind < own ? argv[optind] : NULL, &config->link)) return EXIT_USAGE;
    if (!config->room && *config->link.address.room) config->room = config->link.address.room;
    if (config->room && config->opponent)
        return command_misused("bot", "give either --vs or a room");
    if (config->opponent && !config->games) config->games = 1;
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    BotConfig config = {.mind = {.jobs = 1, .level = LEVEL_COUNT, .seed = rng_system_seed()},
                        .move_ms = QUESTION_DEFAULT_MS,
                        .game = game_list[0],
                        .parallel = 1};
    int status = read_arguments(argc, argv, &config);
    if (status) return status;

    Fault fault;
    Table *table = NULL;
    if (level_needs_table(config.game, config.mind.level)) {
        if (!(table = solved_table())) return EXIT_FAILED;
    } else if (config.mind.level == LEVEL_PERFECT && !config.games) {
        table = table_open(NULL, &fault); /* it may yet be given the other game */
    }
    config.mind.table = table;
    bool done = bot_run(&config, &fault);
    table_close(table);
    return done ? EXIT_DONE : command_failed("%s", fault.text);
}

const Command command_bot = {"bot", GROUP_PROGRAM,
                             "put your program or a built-in player on a server", help, run};
