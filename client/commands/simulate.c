/* tictactwo simulate: many games between two players, with no server. */
#include <stdio.h>

#include "client/cli/options.h"
#include "client/study/count.h"
#include "client/study/simulation.h"
#include "client/study/solved.h"
#include "common/ai/crew.h"
#include "common/ai/openings.h"

#define NAME "simulate"
#define EXEC "exec:"

static const char help[] =
    "Usage: tictactwo simulate [OPTION]...\n"
    "Play many games with no server, and report the results with 95% confidence\n"
    "intervals and the games' lengths. Ctrl-C reports what was played so far.\n"
    "\n"
    "  --game GAME          tictactwo (default) or tictactoe\n"
    "  --games N            how many, such as 1000 (default), 1e9 or 1,000,000,000\n"
    "  --first P            who moves first: random (default), easy, medium, hard,\n"
    "                       perfect, or exec:COMMAND for a bot, run by the shell\n"
    "  --second P           the other player\n"
    "  --alternate          the players take turns to move first\n"
    "  --openings N         start from N drawn openings in turn (at most 100)\n"
    "  --position TEXT      start from this position\n"
    "  --move-limit N       plies until a draw (default 100)\n"
    "  --move-time SECONDS  how long COMMAND may take for a move (default 10)\n"
    "  --seed S             repeat a run; the number of threads makes no difference\n"
    "  --threads T          default: one for each core, but 1 with exec:\n"
    "  --json               print one line of JSON\n"
    "\n"
    "COMMAND reads a `turn` message a line and prints a move a line; a fault loses\n"
    "it the game. To compare two versions of a bot:\n"
    "  tictactwo simulate --first exec:./new --second exec:./old \\\n"
    "      --games 200 --openings 100 --alternate --seed 1\n";

typedef struct {
    Simulation simulation;
    const char *position;
    int64_t openings, move_limit, threads, seed;
    bool json;
} Options;

static bool read_player(const char *text, Simulation *simulation, int player) {
    bool is_command = !strncmp(text, EXEC, strlen(EXEC)) && text[strlen(EXEC)];
    simulation->commands[player] = is_command ? text + strlen(EXEC) : NULL;
    simulation->plan.players[player].level = LEVEL_RANDOM;
    if (is_command || level_find(text, &simulation->plan.players[player].level)) return true;
    command_misused(NAME, "unknown player '%s': choose " LEVEL_NAMES ", or " EXEC "COMMAND", text);
    return false;
}

static bool read_games(const char *text, uint64_t *games) {
    if (count_read(text, games)) return true;
    command_misused(NAME,
                    "--games takes a whole number from 1 to 1e15, such as 1000, 1e9 or "
                    "1,000,000,000, not '%s'",
                    text);
    return false;
}

static bool read_option(int option, Options *options) {
    Simulation *simulation = &options->simulation;
    switch (option) {
    case 'g':
        return option_game(NAME, optarg, &simulation->plan.game);
    case 'n':
        return read_games(optarg, &simulation->plan.games);
    case '1':
    case '2':
        return read_player(optarg, simulation, option - '1');
    case 'a':
        return simulation->plan.alternate = true;
    case 'o':
        return option_int(NAME, "--openings", optarg, 1, OPENINGS_MAX, &options->openings);
    case 'p':
        options->position = optarg;
        return true;
    case 'l':
        return option_int(NAME, "--move-limit", optarg, 1, GAME_MAX_PLIES, &options->move_limit);
    case 'm':
        return option_seconds(NAME, "--move-time", optarg, 1, &simulation->move_ms);
    case 's':
        return option_int(NAME, "--seed", optarg, 0, INT64_MAX, &options->seed);
    case 't':
        return option_int(NAME, "--threads", optarg, 1, CREW_MAX_THREADS, &options->threads);
    case 'j':
        return options->json = true;
    default:
        return false;
    }
}

static int simulate(Options *options, Position starts[OPENINGS_MAX]) {
    Simulation *simulation = &options->simulation;
    Selfplay *plan = &simulation->plan;
    const Game *game = plan->game;
    Table *table = NULL;
    if (level_needs_table(game, plan->players[0].level) ||
        level_needs_table(game, plan->players[1].level) ||
        (options->openings && table_needed(game))) {
        table = solved_table();
        if (!table) return EXIT_FAILED;
    }
    bool has_command = simulation->commands[0] || simulation->commands[1];
    plan->table = table;
    plan->seed = (uint64_t)options->seed;
    plan->threads = options->threads ? (int)options->threads : has_command ? 1 : crew_cores();
    plan->move_limit = options->move_limit ? (int)options->move_limit : game->move_limit;
    plan->starts = starts;
    plan->start_count = 1;
    if (options->openings)
        plan->start_count =
            openings_choose(game, table, plan->seed, (int)options->openings, starts);
    if (plan->start_count < options->openings)
        fprintf(stderr, "%s has only %d such openings.\n", game->title, plan->start_count);

    bool done = simulation_run(simulation);
    table_close(table);
    if (!done) return EXIT_FAILED;
    Buf out = {0};
    (options->json ? simulation_write_json : simulation_write_text)(simulation, &out);
    command_print(&out);
    return EXIT_DONE;
}

static int run(int argc, char **argv) {
    static const struct option known[] = {{"game", required_argument, NULL, 'g'},
                                          {"games", required_argument, NULL, 'n'},
                                          {"first", required_argument, NULL, '1'},
                                          {"second", required_argument, NULL, '2'},
                                          {"alternate", no_argument, NULL, 'a'},
                                          {"openings", required_argument, NULL, 'o'},
                                          {"position", required_argument, NULL, 'p'},
                                          {"move-limit", required_argument, NULL, 'l'},
                                          {"move-time", required_argument, NULL, 'm'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"threads", required_argument, NULL, 't'},
                                          {"json", no_argument, NULL, 'j'},
                                          {0}};
    Options options = {
        .simulation = {{.game = game_list[0], .games = 1000}, .move_ms = QUESTION_DEFAULT_MS},
        .seed = (int64_t)(rng_system_seed() % 1000000000)}; /* short enough to type again */
    for (int option; (option = command_option(argc, argv, known)) != -1;)
        if (!read_option(option, &options)) return EXIT_USAGE;
    if (optind < argc)
        return command_misused(
            NAME, "unexpected argument '%s' (a COMMAND with blanks needs quotes)", argv[optind]);
    if (options.position && options.openings)
        return command_misused(NAME, "give --position or --openings, not both");
    const Game *game = options.simulation.plan.game;
    Position starts[OPENINGS_MAX] = {game->start};
    if (options.position && !option_position(NAME, game, options.position, starts))
        return EXIT_USAGE;
    return simulate(&options, starts);
}

const Command command_simulate = {NAME, GROUP_STUDY,
                                  "have two levels or bots play many games, and count", help, run};
