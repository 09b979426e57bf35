/* The results of many games between a first and a second player. {0} is none. */
#pragma once

#include "common/rules/game.h"

typedef enum { TALLY_DRAW, TALLY_FIRST, TALLY_SECOND, TALLY_KINDS } TallyKind; /* as winners are */

typedef struct {
    uint64_t games[GAME_MAX_PLIES + 1][TALLY_KINDS]; /* by length in plies, and result */
} Tally;

static inline TallyKind tally_kind(int winner, int first_seat) {
    return !winner ? TALLY_DRAW : winner == first_seat ? TALLY_FIRST : TALLY_SECOND;
}

void tally_add(Tally *sum, const Tally *more);
uint64_t tally_of_kind(const Tally *tally, TallyKind kind);
uint64_t tally_of_length(const Tally *tally, int plies);
uint64_t tally_total(const Tally *tally);
double tally_mean_length(const Tally *tally);

/* A share from 0 to 1 with its 95% confidence interval. */
typedef struct {
    double share, low, high;
} Estimate;

/* The mean of a score from 0 to 1 in even steps, given how often each of `kinds` came. Only
 * `trials` of them were independent. The interval is Wilson's, which stays honest for few trials
 * and near 0 and 1. */
Estimate tally_mean(const uint64_t *counts, int kinds, double trials);
/* The first player's points a game, a draw being half a point. `repeats` of the games add nothing
 * to its certainty. */
Estimate tally_score(const Tally *tally, uint64_t repeats);
