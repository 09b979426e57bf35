/* Made-up pairs of games between players of a known lead, for checking the SPRT. */
#pragma once

#include <math.h>

#include "common/ai/sprt.h"
#include "common/base/rng.h"

typedef struct {
    double draws; /* the share of games that are drawn */
    double bias;  /* what the opening adds to the score of one seat, and takes from the other */
} PairModel;

static inline int pairs_game(Rng *rng, double score, double draws) {
    double chance = ldexp((double)rng_next(rng), -64);
    return chance < draws ? 1 : chance < score + draws / 2 ? 2 : 0;
}

/* Runs one test to its end, with `truth` as the real lead. */
static inline SprtResult pairs_decide(Sprt *sprt, double truth, PairModel model, Rng *rng) {
    double score = elo_to_score(truth);
    SprtResult result = SPRT_OPEN;
    while (result == SPRT_OPEN) {
        int first = pairs_game(rng, score + model.bias, model.draws);
        sprt->pairs[first + pairs_game(rng, score - model.bias, model.draws)]++;
        result = sprt_result(sprt);
    }
    return result;
}
