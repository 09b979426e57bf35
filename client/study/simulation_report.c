#include <inttypes.h>
#include <math.h>

#include "client/study/count.h"
#include "client/study/simulation.h"
#include "common/base/text.h"
#include "proto/writer.h"

enum { HISTOGRAM_ROWS = 20, HISTOGRAM_BAR = 36 };

static const struct {
    TallyKind kind;
    const char *key, *label;
} results[] = {{TALLY_FIRST, "first", "First wins"},
               {TALLY_SECOND, "second", "Second wins"},
               {TALLY_DRAW, "draws", "Draws"}};

static const char *const hypotheses[] = {[SPRT_H0] = "H0", [SPRT_H1] = "H1"};

static uint64_t different_games(const Simulation *simulation) {
    return tally_total(&simulation->tally) - simulation->repeats;
}

static Estimate share_of(const Simulation *simulation, TallyKind kind) {
    uint64_t games = tally_of_kind(&simulation->tally, kind);
    uint64_t counts[] = {tally_total(&simulation->tally) - games, games};
    return tally_mean(counts, COUNT_OF(counts), (double)different_games(simulation));
}

static Estimate score_of(const Simulation *simulation) {
    return tally_score(&simulation->tally, simulation->repeats);
}

static uint64_t pairs_tested(const Simulation *simulation) {
    uint64_t pairs = 0;
    for (int i = 0; i < PAIR_SCORES; i++) pairs += simulation->sprt.pairs[i];
    return pairs;
}

/* The first player's lead. With a test, it comes from the same pairs. */
static Estimate elo_of(const Simulation *simulation) {
    double pairs = (double)pairs_tested(simulation);
    Estimate score =
        pairs ? tally_mean(simulation->sprt.pairs, PAIR_SCORES, pairs) : score_of(simulation);
    return (Estimate){elo_of_score(score.share), elo_of_score(score.low), elo_of_score(score.high)};
}

void simulation_add_player(const Simulation *simulation, int player, Buf *out) {
    const char *command = simulation->commands[player].shell;
    buf_add_text(out, command ? "exec:" : level_name(simulation->plan.players[player].level).text);
    if (command) text_add_printable(out, command);
}

static void add_heading(const Simulation *simulation, uint64_t games, Buf *out) {
    const Selfplay *plan = &simulation->plan;
    if (simulation->interrupted)
        buf_printf(out, "Interrupted: %s games were asked for.\n", count_write(plan->games).text);
    buf_printf(out, "%s, %s game%s in %.2f s (%s a second), seed %" PRIu64 "\n", plan->game->title,
               count_write(games).text, games == 1 ? "" : "s", simulation->seconds,
               count_write((uint64_t)((double)games / simulation->seconds)).text, plan->seed);
    for (int player = 0; player < 2; player++) {
        buf_add_text(out, player ? "Second: " : "First:  ");
        simulation_add_player(simulation, player, out);
        if (faults_total(&simulation->faults[player])) {
            buf_add_text(out, "\n        games forfeited: ");
            faults_describe(&simulation->faults[player], out);
        }
        buf_add_char(out, '\n');
    }
    if (plan->alternate) buf_add_text(out, "The players took turns to start.\n");
}

static void add_estimate(const char *label, const char *count, Estimate estimate, uint64_t games,
                         Buf *out) {
    int decimals = games >= 100000000 ? 4 : games >= 1000000 ? 3 : games >= 10000 ? 2 : 1;
    buf_printf(out, "%-13s %15s %8.*f%%   %.*f%% to %.*f%%\n", label, count, decimals,
               100 * estimate.share, decimals, 100 * estimate.low, decimals, 100 * estimate.high);
}

typedef struct {
    int from, to;
    uint64_t games;
} Bin;

/* The longest games have a row to themselves, since all those stopped by the limit are there. */
static int fill_bins(const Tally *tally, Bin bins[HISTOGRAM_ROWS + 1]) {
    int shortest = 0, longest = GAME_MAX_PLIES, count = 0;
    while (!tally_of_length(tally, shortest)) shortest++;
    while (!tally_of_length(tally, longest)) longest--;
    int width = (longest - shortest + HISTOGRAM_ROWS - 1) / HISTOGRAM_ROWS;
    if (width > 1) width += width % 2; /* so that each row holds wins of both seats alike */
    for (int plies = shortest; plies <= longest; plies++) {
        if (plies == longest || (plies - shortest) % width == 0) bins[count++] = (Bin){plies};
        bins[count - 1].to = plies;
        bins[count - 1].games += tally_of_length(tally, plies);
    }
    return count;
}

static void add_histogram(const Tally *tally, uint64_t games, Buf *out) {
    Bin bins[HISTOGRAM_ROWS + 1];
    int count = fill_bins(tally, bins);
    uint64_t most = 1;
    for (int i = 0; i < count; i++)
        if (bins[i].games > most) most = bins[i].games;
    buf_printf(out, "\nPlies (%.2f on average)\n", tally_mean_length(tally));
    for (const Bin *bin = bins; bin < bins + count; bin++) {
        int used = (int)out->size;
        buf_printf(out, bin->to > bin->from ? "%5d-%d" : "%5d", bin->from, bin->to);
        buf_printf(out, "%*s %8.2f%%", 29 - ((int)out->size - used), count_write(bin->games).text,
                   100.0 * (double)bin->games / (double)games);
        int length = (int)ceil(HISTOGRAM_BAR * (double)bin->games / (double)most);
        for (int i = 0; i < length; i++) buf_add_text(out, i ? "#" : "   #");
        buf_add_char(out, '\n');
    }
}

static void add_test(const Simulation *simulation, Buf *out) {
    const Sprt *sprt = &simulation->sprt;
    SprtResult result = sprt_result(sprt);
    buf_printf(out, "\nSPRT of %g against %g Elo, on %s pairs: LLR %.2f (bounds %.2f and %.2f)\n",
               sprt->elo[0], sprt->elo[1], count_write(pairs_tested(simulation)).text,
               sprt_llr(sprt), -sprt_bound(), sprt_bound());
    if (result == SPRT_H1)
        buf_printf(out, "H1: the first player leads by more than %g Elo.\n", sprt->elo[0]);
    else if (result == SPRT_H0)
        buf_printf(out, "H0: the first player does not lead by as much as %g Elo.\n", sprt->elo[1]);
    else
        buf_add_text(out,
                     "Undecided: it needs more games that differ, or hypotheses further apart.\n");
}

void simulation_write_text(const Simulation *simulation, Buf *out) {
    const Tally *tally = &simulation->tally;
    uint64_t games = tally_total(tally);
    add_heading(simulation, games, out);
    if (!games) return;
    buf_printf(out, "\n%29s %9s   95%% interval\n", "games", "share");
    for (size_t i = 0; i < COUNT_OF(results); i++)
        add_estimate(results[i].label, count_write(tally_of_kind(tally, results[i].kind)).text,
                     share_of(simulation, results[i].kind), games, out);
    add_estimate("First's score", "", score_of(simulation), games, out);
    Estimate elo = elo_of(simulation);
    buf_printf(out, "%-29s %+9.0f   %+.0f to %+.0f\n", "First's lead in Elo", elo.share, elo.low,
               elo.high);
    add_histogram(tally, games, out);
    if (simulation->repeats)
        buf_printf(out, "\n%s of the games repeated an earlier one, so the intervals count %s.\n",
                   count_write(simulation->repeats).text,
                   count_write(different_games(simulation)).text);
    if (simulation->repeats > games / 2 && !simulation->has_sprt)
        buf_add_text(out, "To vary them, add --openings or --sprt.\n");
    if (simulation->has_sprt) add_test(simulation, out);
}

static void write_interval(Buf *out, const char *key, Estimate estimate) {
    write_array(out, key);
    write_real(out, NULL, estimate.low);
    write_real(out, NULL, estimate.high);
    write_array_end(out);
}

static void write_lengths(const Tally *tally, Buf *out) {
    write_array(out, "lengths");
    for (int plies = 0; plies <= GAME_MAX_PLIES; plies++) {
        if (!tally_of_length(tally, plies)) continue;
        write_object(out, NULL);
        write_int(out, "plies", plies);
        for (size_t i = 0; i < COUNT_OF(results); i++)
            write_int(out, results[i].key, (int64_t)tally->games[plies][results[i].kind]);
        write_object_end(out);
    }
    write_array_end(out);
}

static void write_test(const Sprt *sprt, Buf *out) {
    write_object(out, "sprt");
    write_text(out, "result", hypotheses[sprt_result(sprt)]);
    write_real(out, "llr", sprt_llr(sprt));
    write_real(out, "bound", sprt_bound());
    write_array(out, "pairs");
    for (int i = 0; i < PAIR_SCORES; i++) write_int(out, NULL, (int64_t)sprt->pairs[i]);
    write_array_end(out);
    write_object_end(out);
}

void simulation_write_json(const Simulation *simulation, Buf *out) {
    const Tally *tally = &simulation->tally;
    write_object(out, NULL);
    write_int(out, "games", (int64_t)tally_total(tally));
    for (size_t i = 0; i < COUNT_OF(results); i++)
        write_int(out, results[i].key, (int64_t)tally_of_kind(tally, results[i].kind));
    write_text(out, "game", simulation->plan.game->name);
    write_int(out, "seed", (int64_t)simulation->plan.seed);
    write_bool(out, "interrupted", simulation->interrupted);
    write_real(out, "score", score_of(simulation).share);
    write_real(out, "elo", elo_of(simulation).share);
    write_int(out, "repeats", (int64_t)simulation->repeats);
    write_object(out, "intervals");
    for (size_t i = 0; i < COUNT_OF(results); i++)
        write_interval(out, results[i].key, share_of(simulation, results[i].kind));
    write_interval(out, "score", score_of(simulation));
    write_interval(out, "elo", elo_of(simulation));
    write_object_end(out);
    if (simulation->has_sprt) write_test(&simulation->sprt, out);
    write_object(out, "forfeits");
    faults_write_json(&simulation->faults[0], out, "first");
    faults_write_json(&simulation->faults[1], out, "second");
    write_object_end(out);
    write_real(out, "mean_plies", tally_mean_length(tally));
    write_lengths(tally, out);
    write_message_end(out);
}
