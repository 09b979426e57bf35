#include "common/ai/selfplay.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/ai/parallel.h"

/* Threads take games in batches of a few milliseconds' work, and each batch has a seed. */
enum { BATCH_QUICK_GAMES = 16 };

typedef struct {
    const Selfplay *plan;
    void (*playout)(const Playout *playout); /* if the game has one that can do this run */
    uint64_t batch_size;
    Tally *tallies; /* by thread */
    _Atomic uint64_t next_batch, played;
    atomic_bool stopped;
} Run;

static bool has_outsider(const Selfplay *plan) {
    return plan->players[0].ask || plan->players[1].ask;
}

static bool is_quick(const Selfplay *plan, int player) {
    return !plan->players[player].ask && plan->players[player].level <= LEVEL_EASY;
}

static int most_plies(const Selfplay *plan) {
    return plan->move_limit ? plan->move_limit : GAME_MAX_PLIES;
}

static bool is_plain_random_play(const Selfplay *plan) {
    Position usual = game_start(plan->game);
    return !has_outsider(plan) && !plan->finished && plan->players[0].level == LEVEL_RANDOM &&
           plan->players[1].level == LEVEL_RANDOM && !plan->alternate && plan->start_count == 1 &&
           !memcmp(plan->starts, &usual, sizeof usual) && most_plies(plan) >= PLAYOUT_LEAST_LIMIT;
}

static uint64_t seed_for(const Selfplay *plan, uint64_t number) {
    return rng_mix(rng_mix(plan->seed + 1) ^ rng_mix(~number));
}

static void play_ply(const Selfplay *plan, SelfplayTurn *turn, Rng *rng) {
    Match *match = turn->match;
    const SelfplayPlayer *player = &plan->players[turn->player];
    Move move = player->ask ? player->ask(plan->context, turn)
                            : level_choose(plan->game, plan->table, player->level, &match->position,
                                           match_plies_left(match), rng);
    Now now = {.ms = match->turn_began_ms + turn->took_ms};
    Reason loss = now.ms >= match_deadline(match) ? REASON_TIMEOUT : REASON_RESIGNED;
    if (move)
        match_play(match, move, now);
    else
        match_end(match, (Result){seat_other(match->position.seat), loss}, now);
}

/* Returns false if the run was stopped first. */
static bool play_game(Run *run, int worker, uint64_t number) {
    const Selfplay *plan = run->plan;
    const Position *start = &plan->starts[(number >> plan->alternate) % plan->start_count];
    int first_seat = plan->alternate && number % 2 ? seat_other(start->seat) : start->seat;
    Rng rng = {seed_for(plan, number)};
    Match match;
    match_init(&match, &(Terms){plan->game, *start, plan->clock, plan->move_limit});
    for (int seat = 1; seat <= 2; seat++)
        match.players[seat - 1].computer = !plan->players[seat != first_seat].ask;
    match.number = (int64_t)number + 1;
    match_start(&match, (Now){0});
    while (!match.result.reason && !run->stopped)
        play_ply(plan, &(SelfplayTurn){worker, match.position.seat != first_seat, &match}, &rng);
    bool finished = match.result.reason;
    if (!plan->finished)
        run->tallies[worker].games[match.ply][tally_kind(match.result.winner, first_seat)] +=
            finished;
    else if (finished && !plan->finished(plan->context, worker, &match, first_seat))
        run->stopped = true;
    match_free(&match);
    return finished;
}

/* Returns how many games were finished. */
static uint64_t play_batch(Run *run, int worker, uint64_t first, uint64_t count) {
    const Selfplay *plan = run->plan;
    if (run->playout)
        run->playout(
            &(Playout){count, seed_for(plan, first), most_plies(plan), &run->tallies[worker]});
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
    CHECK(plan->start_count >= 1 && plan->move_limit >= 0 && plan->move_limit <= GAME_MAX_PLIES);
    Run run = {.plan = plan,
               .playout = is_plain_random_play(plan) ? extras_of(plan->game)->playout : NULL,
               .batch_size = is_quick(plan, 0) && is_quick(plan, 1) ? BATCH_QUICK_GAMES : 1,
               .tallies = mem_alloc(plan->threads * sizeof(Tally))};
    if (run.playout) run.batch_size = extras_of(plan->game)->playout_batch;
    parallel_run(
        &(Parallel){.threads = plan->threads, .work = work, .tick = tick, .context = &run});
    for (int worker = 0; worker < plan->threads; worker++) tally_add(tally, &run.tallies[worker]);
    free(run.tallies);
}
