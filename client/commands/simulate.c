/* tictactwo simulate: many games between two players, with no server. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/cli/options.h"
#include "client/study/count.h"
#include "client/study/progress.h"
#include "client/study/simulation.h"
#include "common/ai/openings.h"
#include "common/ai/parallel.h"

enum { USUAL_GAMES = 1000, SPRT_GAMES = 20000, SPRT_OPENINGS = SPRT_GAMES / 2, MOST_ELO = 1000 };

static const char about[] =
    "Usage: tictactwo simulate [OPTION]...\n"
    "Play many games with no server, and report the results with 95% confidence\n"
    "intervals, the lead in Elo and the games' lengths. Ctrl-C reports what was\n"
    "played so far.\n";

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
    const char *command = simulation->commands[player].shell = argument_command(argument);
    simulation->plan.players[player].level = LEVEL_RANDOM;
    return command || level_find(text, &simulation->plan.players[player].level) ||
           FAIL(argument->fault, "unknown player '%s': choose " LEVEL_CHOICES ", or exec:COMMAND",
                text);
}

static bool read_first(const Argument *argument) { return read_player(argument, 0); }
static bool read_second(const Argument *argument) { return read_player(argument, 1); }

static bool read_games(const Argument *argument) {
    return count_read(argument->text, argument->option->target);
}

static bool read_sprt(const Argument *argument) {
    Simulation *simulation = argument->option->target;
    double *elo = simulation->sprt.elo;
    const char *text = argument->text;
    for (int i = 0; i < 2; i++) {
        char *end;
        elo[i] = strtod(text, &end);
        if (end == text || *end != (i ? '\0' : ',') || !(fabs(elo[i]) <= MOST_ELO)) return false;
        text = end + 1;
    }
    simulation->has_sprt = simulation->plan.alternate = true;
    return elo[0] < elo[1];
}

static int simulate(Options *options, Tables *tables, Position starts[SPRT_OPENINGS]) {
    Simulation *simulation = &options->simulation;
    Selfplay *plan = &simulation->plan;
    const Game *game = plan->game;
    bool uses_values = options->openings || level_needs_table(game, plan->players[0].level) ||
                       level_needs_table(game, plan->players[1].level);
    if (uses_values && !progress_await_table(tables, game, &plan->table)) return EXIT_FAILED;
    plan->seed = (uint64_t)options->seed;
    if (!plan->threads) plan->threads = simulation_has_command(simulation) ? 1 : parallel_cores();
    if (!plan->move_limit) plan->move_limit = game->move_limit;
    if (!plan->games) plan->games = simulation->has_sprt ? SPRT_GAMES : USUAL_GAMES;
    plan->starts = starts;
    plan->start_count = 1;
    if (options->openings)
        plan->start_count =
            openings_choose(game, plan->table, plan->seed, options->openings, starts);
    else if (simulation->has_sprt && !options->position)
        plan->start_count = openings_vary(game, plan->seed, SPRT_OPENINGS, starts);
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
        .simulation = {{.game = game_list[0]},
                       {{.load_ms = LOAD_DEFAULT_MS}},
                       .move_ms = QUESTION_DEFAULT_MS},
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
        option_load_time(&simulation->commands[0].load_ms),
        option_clock(&plan->clock, "a clock for each COMMAND: %s"),
        option_events(&simulation->commands[0].events),
        {"--sprt ELO0,ELO1",
         "play pairs of games on varied openings until it is clear which is the first player's "
         "lead, or until --games (default 20,000)",
         read_sprt, simulation, "two numbers from -1000 to 1000, the lower first, such as 0,20"},
        option_text("--save FILE", &simulation->save_path,
                    "write each game as a line of JSON, for replay and review"),
        option_int64("--seed S", &options.seed, 0, INT64_MAX,
                     "repeat a run; the number of threads makes no difference"),
        option_int("--threads T", &plan->threads, 1, PARALLEL_MAX_THREADS,
                   "default: one for each core, but 1 with exec:"),
        option_switch("--json", &options.json, "print one line of JSON"),
        option_note(
            "\nCOMMAND reads a `turn` message a line and prints a move a line; a fault loses\n"
            "it the game. To compare two versions of a bot:\n"
            "  tictactwo simulate --first exec:./new --second exec:./old --sprt 0,20\n"),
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
    simulation->commands[1].load_ms = simulation->commands[0].load_ms;
    simulation->commands[1].events = simulation->commands[0].events;
    static Position starts[SPRT_OPENINGS];
    starts[0] = options.position ? options_position(line, plan->game, options.position)
                                 : game_start(plan->game);
    Tables *tables = tables_open(NULL, NULL, NULL);
    int status = simulate(&options, tables, starts);
    tables_close(tables);
    return status;
}

const Command command_simulate = {"simulate", GROUP_STUDY,
                                  "have two levels or bots play many games, and count", about, run};
