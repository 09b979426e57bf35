/* tictactwo simulate: many games between two players, with no server. */
#include <stdio.h>

#include "client/cli/options.h"
#include "client/study/count.h"
#include "client/study/progress.h"
#include "client/study/simulation.h"
#include "common/ai/openings.h"
#include "common/ai/parallel.h"

#define EXEC "exec:"

static const char about[] =
    "Usage: tictactwo simulate [OPTION]...\n"
    "Play many games with no server, and report the results with 95% confidence\n"
    "intervals and the games' lengths. Ctrl-C reports what was played so far.\n";

typedef struct {
    Simulation simulation;
    const char *position;
    int openings;
    int64_t seed;
    bool json;
} Options;

static bool read_player(const Argument *argument, int player) {
    Simulation *simulation = argument->option->target;
    const char *text = argument->text;
    bool is_command = !strncmp(text, EXEC, strlen(EXEC)) && text[strlen(EXEC)];
    simulation->commands[player] = is_command ? text + strlen(EXEC) : NULL;
    simulation->plan.players[player].level = LEVEL_RANDOM;
    return is_command || level_find(text, &simulation->plan.players[player].level) ||
           FAIL(argument->fault,
                "unknown player '%s': choose " LEVEL_CHOICES ", or " EXEC "COMMAND", text);
}

static bool read_first(const Argument *argument) { return read_player(argument, 0); }
static bool read_second(const Argument *argument) { return read_player(argument, 1); }

static bool read_games(const Argument *argument) {
    return count_read(argument->text, argument->option->target);
}

static int simulate(Options *options, Tables *tables, Position starts[OPENINGS_MAX]) {
    Simulation *simulation = &options->simulation;
    Selfplay *plan = &simulation->plan;
    const Game *game = plan->game;
    bool uses_values = options->openings || level_needs_table(game, plan->players[0].level) ||
                       level_needs_table(game, plan->players[1].level);
    if (uses_values && !progress_await_table(tables, game, &plan->table)) return EXIT_FAILED;
    bool has_command = simulation->commands[0] || simulation->commands[1];
    plan->seed = (uint64_t)options->seed;
    if (!plan->threads) plan->threads = has_command ? 1 : parallel_cores();
    if (!plan->move_limit) plan->move_limit = game->move_limit;
    plan->starts = starts;
    plan->start_count = 1;
    if (options->openings)
        plan->start_count =
            openings_choose(game, plan->table, plan->seed, options->openings, starts);
    if (plan->start_count < options->openings)
        fprintf(stderr, "%s has only %d such openings.\n", game->title, plan->start_count);

    if (!simulation_run(simulation)) return EXIT_FAILED;
    Buf out = {0};
    (options->json ? simulation_write_json : simulation_write_text)(simulation, &out);
    command_print(&out);
    return EXIT_DONE;
}

static int run(const CommandLine *line) {
    Options options = {
        .simulation = {{.game = game_list[0], .games = 1000}, .move_ms = QUESTION_DEFAULT_MS},
        .seed = (int64_t)(rng_system_seed() % 1000000000)}; /* short enough to type again */
    Simulation *simulation = &options.simulation;
    Selfplay *plan = &simulation->plan;
    Option rows[] = {
        option_game(&plan->game, NULL),
        {"--games N", "how many, such as 1000 (default), 1e9 or 1,000,000,000", read_games,
         &plan->games, "a whole number from 1 to 1e15, such as 1000, 1e9 or 1,000,000,000"},
        {"--first P",
         "who moves first: %s, or exec:COMMAND for a bot, run by the shell (default: random)",
         read_first, simulation, LEVEL_NAMES},
        {"--second P", "the other player", read_second, simulation},
        option_switch("--alternate", &plan->alternate, "the players take turns to move first"),
        option_int("--openings N", &options.openings, 1, OPENINGS_MAX,
                   "start from N even openings in turn (at most 100)"),
        option_text("--position TEXT", &options.position, "start from this position"),
        option_move_limit(&plan->move_limit),
        option_move_time(&simulation->move_ms),
        option_int64("--seed S", &options.seed, 0, INT64_MAX,
                     "repeat a run; the number of threads makes no difference"),
        option_int("--threads T", &plan->threads, 1, PARALLEL_MAX_THREADS,
                   "default: one for each core, but 1 with exec:"),
        option_switch("--json", &options.json, "print one line of JSON"),
        option_note(
            "\nCOMMAND reads a `turn` message a line and prints a move a line; a fault loses\n"
            "it the game. To compare two versions of a bot:\n"
            "  tictactwo simulate --first exec:./new --second exec:./old \\\n"
            "      --games 200 --openings 100 --alternate --seed 1\n"),
        {0}};
    const char *stray = *options_read(line, rows, ANY_OPERANDS);
    if (stray)
        options_misused(line, "unexpected argument '%s' (a COMMAND with blanks needs quotes)",
                        stray);
    if (options.position && options.openings)
        options_misused(line, "give --position or --openings, not both");
    for (int player = 0; player < 2; player++) {
        const char *objection = level_objection(plan->game, plan->players[player].level);
        if (objection) options_misused(line, "%s", objection);
    }
    Position starts[OPENINGS_MAX] = {game_start(plan->game)};
    if (options.position) starts[0] = options_position(line, plan->game, options.position);
    Tables *tables = tables_open(NULL, NULL, NULL);
    int status = simulate(&options, tables, starts);
    tables_close(tables);
    return status;
}

const Command command_simulate = {"simulate", GROUP_STUDY,
                                  "have two levels or bots play many games, and count", about, run};
