#include "client/bot/bot.h"
#include "client/cli/options.h"
#include "client/study/solved.h"

static const char about[] =
    "Usage: tictactwo bot [SERVER] [OPTION]... --level LEVEL\n"
    "       tictactwo bot [SERVER] [OPTION]... -- COMMAND [ARGUMENT]...\n"
    "Put a built-in player or your own program on a server. With no --games, --vs or\n"
    "--room it stays and plays what it is given, as in a tournament.\n"
    "\n"
    "COMMAND reads a `turn` message, one line of JSON, whenever it is to move, and\n"
    "prints one of the turn's \"legal\" moves on a line. Its standard error is passed\n"
    "on. If it fails you are told how, that game is resigned, and it starts again.\n";

static void read_options(CommandLine line, BotConfig *config) {
    Level opponent = LEVEL_COUNT;
    Option options[] = {
        option_name(&config->link.name, "the bot's name"),
        option_token(&config->link),
        option_level("--level LEVEL", &config->player.level, "%s"),
        option_game(&config->game, NULL),
        option_int64("--games N", &config->games, 1, INT32_MAX, "seek N games, then exit"),
        option_level("--vs LEVEL", &opponent,
                     "play them against the server's computer (default: one)"),
        option_room(&config->room, "join or create this room; play until the opponent leaves"),
        option_int64("--parallel N", &config->parallel, 1, LIMIT_PLAYER_ROOMS,
                     "have up to N of the games in play at once (default 1)"),
        option_int64("--jobs N", &config->player.jobs, 1, BOT_MAX_JOBS,
                     "run up to N copies of COMMAND when turns wait (default 1)"),
        option_move_time(&config->player.move_ms),
        option_timeout(&config->link),
        option_ca(&config->link),
        option_server_note(),
        option_note(
            "Example: tictactwo bot --name mine --vs easy --games 10 -- python3 stdio_bot.py\n"),
        {0}};
    int own = 1;
    while (own < line.argc && strcmp(line.argv[own], "--") != 0) own++;
    if (own + 1 < line.argc) config->player.command = line.argv + own + 1;
    line.argv[line.argc = own] = NULL;
    char **operands = options_read(&line, options, ANY_OPERANDS);
    if (operands[0] && operands[1])
        options_misused(&line, "unexpected '%s': put -- before the command", operands[1]);
    if ((config->player.level != LEVEL_COUNT) == (config->player.command != NULL))
        options_misused(&line, "give either --level LEVEL or -- COMMAND");
    options_server(&line, *operands, &config->link);
    if (config->link.name) config->link.identity = IDENTITY_BOT;
    if (!config->room && *config->link.address.room) config->room = config->link.address.room;
    if (opponent == LEVEL_COUNT) return;
    if (config->room) options_misused(&line, "give either --vs or a room");
    config->opponent = level_name(opponent);
    if (!config->games) config->games = 1;
}

static int run(const CommandLine *line) {
    BotConfig config = {.mind = {.jobs = 1, .level = LEVEL_COUNT, .seed = rng_system_seed()},
                        .move_ms = QUESTION_DEFAULT_MS,
                        .game = game_list[0],
                        .parallel = 1};
    read_options(*line, &config);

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
                             "put your program or a built-in player on a server", about, run};
