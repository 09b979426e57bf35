#include "common/ai/selfplay.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/ai/crew.h"
#include "common/ai/playout.h"

/* Threads take games in batches of a few milliseconds' work, and each batch has a seed. */
enum { BATCH_TICTACTOE = 1 << 20, BATCH_TICTACTWO = 1 << 14, BATCH_LEVELS = 16 };

typedef struct {
    const Selfplay *plan;
    bool random; /* the playouts can do it */
    uint64_t batch_size;
    Tally *tallies; /* by thread */
    _Atomic uint64_t next_batch, played;
    atomic_bool stopped;
} Run;

static bool has_outsider(const Selfplay *plan) {
    return plan->players[0].ask || plan->players[1].ask;
}

static bool is_plain_random_play(const Selfplay *plan) {
    return !has_outsider(plan) && plan->players[0].level == LEVEL_RANDOM &&
           plan->players[1].level == LEVEL_RANDOM && !plan->alternate && plan->start_count == 1 &&
           !memcmp(plan->starts, &plan->game->start, sizeof(Position)) &&
           plan->move_limit >= PLAYOUT_LEAST_LIMIT;
}

static uint64_t seed_for(const Selfplay *plan, uint64_t number) {
    return rng_mix(rng_mix(plan->seed + 1) ^ rng_mix(~number));
}

/* Returns false if the run was stopped first. */
static bool play_game(Run *run, int worker, uint64_t number) {
    const Selfplay *plan = run->plan;
    Position position = plan->starts[(number >> plan->alternate) % plan->start_count];
    int first_seat = plan->alternate && number % 2 ? seat_other(position.seat) : position.seat;
    Rng rng = {seed_for(plan, number)};
    int ply = 0;
    Result result = {0};
    while (!result.reason) {
        if (run->stopped) return false;
        SelfplayTurn turn = {worker, position.seat != first_seat, number, ply, &position};
        const SelfplayPlayer *player = &plan->players[turn.player];
        Move move = player->ask ? player->ask(plan->context, &turn)
                                : level_choose(plan->game, plan->table, player->level, &position,
                                               plan->move_limit - ply, &rng);
        if (move) {
            plan->game->play(&position, move);
            result = result_of(&position, ++ply, plan->move_limit);
        } else {
            result = (Result){seat_other(position.seat), REASON_ILLEGAL};
        }
    }
    TallyKind winner = result.winner == first_seat ? TALLY_FIRST : TALLY_SECOND;
    run->tallies[worker].games[ply][result.winner ? winner : TALLY_DRAW]++;
    return true;
}

/* Returns how many games were finished. */
static uint64_t play_batch(Run *run, int worker, uint64_t first, uint64_t count) {
    const Selfplay *plan = run->plan;
    Playout playout = {count, seed_for(plan, first), &run->tallies[worker]};
    if (run->random && plan->game == &game_tictactoe)
        playout_tictactoe(&playout);
    else if (run->random && plan->game == &game_tictactwo)
        playout_tictactwo(&playout, plan->move_limit);
    else
        for (uint64_t i = 0; i < count; i++)
            if (!play_game(run, worker, first + i)) return i;
    return count;
}

static void work(void *context, int worker) {
    Run *run = context;
    for (uint64_t first;
         !run->stopped && (first = run->next_batch++ * run->batch_size) < run->plan->games;) {
        uint64_t left = run->plan->games - first;
        run->played +=
            play_batch(run, worker, first, left < run->batch_size ? left : run->batch_size);
    }
}

static void tick(void *context) {
    Run *run = context;
    if (run->plan->progress && !run->plan->progress(run->plan->context, run->played))
        run->stopped = true;
}

void selfplay_run(const Selfplay *plan, Tally *tally) {
    CHECK(plan->start_count >= 1 && plan->move_limit >= 1 && plan->move_limit <= GAME_MAX_PLIES);
    Run run = {.plan = plan,
               .random = is_plain_random_play(plan),
               .batch_size = has_outsider(plan) ? 1 : BATCH_LEVELS,
               .tallies = mem_alloc(plan->threads * sizeof(Tally))};
    if (run.random)
        run.batch_size = plan->game == &game_tictactoe ? BATCH_TICTACTOE : BATCH_TICTACTWO;
    crew_run(&(Crew){.threads = plan->threads, .work = work, .tick = tick, .context = &run});
    for (int worker = 0; worker < plan->threads; worker++) tally_add(tally, &run.tallies[worker]);
    free(run.tallies);
}
