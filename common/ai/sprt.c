#include "common/ai/sprt.h"

#include <math.h>

double elo_of_score(double score) { return 400 * log10(score / (1 - score)); }
double elo_to_score(double elo) { return 1 / (1 + pow(10, -elo / 400)); }

static double above(int half_points, double mean) { return half_points / 4.0 - mean; }

/* Of all distributions with that mean, the likeliest gives a score its observed share divided by
 * 1 + tilt * (score - mean), with the tilt that makes the likelihood least. That is convex in the
 * tilt, so bisection finds it. Returns its log, less a term that is the same for every mean. */
static double log_likelihood(const uint64_t pairs[PAIR_SCORES], double mean) {
    double low = -1 / (1 - mean), high = 1 / mean, tilt = 0;
    for (int step = 0; step < 40; step++) {
        tilt = (low + high) / 2;
        double slope = 0;
        for (int i = 0; i < PAIR_SCORES; i++)
            slope += (double)pairs[i] * above(i, mean) / (1 + tilt * above(i, mean));
        *(slope > 0 ? &low : &high) = tilt;
    }
    double sum = 0;
    for (int i = 0; i < PAIR_SCORES; i++) sum -= (double)pairs[i] * log1p(tilt * above(i, mean));
    return sum;
}

double sprt_llr(const Sprt *sprt) {
    return log_likelihood(sprt->pairs, elo_to_score(sprt->elo[1])) -
           log_likelihood(sprt->pairs, elo_to_score(sprt->elo[0]));
}

double sprt_bound(void) { return log((1 - SPRT_ERROR_RATE) / SPRT_ERROR_RATE); }

SprtResult sprt_result(const Sprt *sprt) {
    double llr = sprt_llr(sprt);
    return llr >= sprt_bound() ? SPRT_H1 : llr <= -sprt_bound() ? SPRT_H0 : SPRT_OPEN;
}
