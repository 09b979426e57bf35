#include "common/ai/tally.h"

#include <math.h>

void tally_add(Tally *sum, const Tally *more) {
    for (int plies = 0; plies <= GAME_MAX_PLIES; plies++)
        for (int kind = 0; kind < TALLY_KINDS; kind++)
            sum->games[plies][kind] += more->games[plies][kind];
}

uint64_t tally_of_kind(const Tally *tally, TallyKind kind) {
    uint64_t count = 0;
    for (int plies = 0; plies <= GAME_MAX_PLIES; plies++) count += tally->games[plies][kind];
    return count;
}

uint64_t tally_of_length(const Tally *tally, int plies) {
    const uint64_t *games = tally->games[plies];
    return games[TALLY_DRAW] + games[TALLY_FIRST] + games[TALLY_SECOND];
}

uint64_t tally_total(const Tally *tally) {
    return tally_of_kind(tally, TALLY_DRAW) + tally_of_kind(tally, TALLY_FIRST) +
           tally_of_kind(tally, TALLY_SECOND);
}

double tally_mean_length(const Tally *tally) {
    double sum = 0;
    for (int plies = 1; plies <= GAME_MAX_PLIES; plies++)
        sum += (double)tally_of_length(tally, plies) * plies;
    return sum ? sum / (double)tally_total(tally) : 0;
}

/* For trials that each score from 0 to 1 with that mean and variance. */
static Estimate wilson(double mean, double variance, double trials) {
    const double z = 1.959963984540054, weight = z * z / trials;
    double centre = (mean + weight / 2) / (1 + weight);
    double margin = sqrt(weight * (fmax(variance, 0) + weight / 4)) / (1 + weight);
    return (Estimate){mean, mean > 0 ? fmax(centre - margin, 0) : 0,
                      mean < 1 ? fmin(centre + margin, 1) : 1};
}

Estimate tally_mean(const uint64_t *counts, int kinds, double trials) {
    if (!trials) return (Estimate){0, 0, 1};
    double total = 0, sum = 0, squares = 0;
    for (int i = 0; i < kinds; i++) {
        double score = (double)i / (kinds - 1);
        total += (double)counts[i];
        sum += (double)counts[i] * score;
        squares += (double)counts[i] * score * score;
    }
    double mean = sum / total;
    return wilson(mean, squares / total - mean * mean, trials);
}

Estimate tally_score(const Tally *tally, uint64_t repeats) {
    uint64_t counts[] = {tally_of_kind(tally, TALLY_SECOND), tally_of_kind(tally, TALLY_DRAW),
                         tally_of_kind(tally, TALLY_FIRST)};
    return tally_mean(counts, TALLY_KINDS, (double)(tally_total(tally) - repeats));
}
