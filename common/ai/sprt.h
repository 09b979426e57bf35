/* The sequential probability ratio test of whether one player is stronger than another, on pairs
 * of games from one opening with the seats swapped. A pair's five possible scores are its outcomes,
 * so an opening that favours one seat adds no noise. */
#pragma once

#include <stdint.h>

enum { PAIR_SCORES = 5 };

/* How often each hypothesis is refused when it is true. */
#define SPRT_ERROR_RATE 0.05

typedef struct {
    double elo[2];               /* the player's lead under H0 and under H1, which is greater */
    uint64_t pairs[PAIR_SCORES]; /* by the player's half points */
} Sprt;

typedef enum { SPRT_OPEN, SPRT_H0, SPRT_H1 } SprtResult;

/* The log of the likelihood ratio of H1 to H0. The test ends when it is beyond ± sprt_bound(). */
double sprt_llr(const Sprt *sprt);
double sprt_bound(void);
SprtResult sprt_result(const Sprt *sprt);

/* Between a mean score, from 0 to 1, and a lead in Elo, which is infinite at those ends. */
double elo_of_score(double score);
double elo_to_score(double elo);
