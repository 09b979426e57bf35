/* sprt [RUNS]: how often the SPRT is wrong, and how many games it takes, on made-up games. */
#include <stdio.h>
#include <stdlib.h>

#include "common/base/check.h"
#include "tests/support/pairs.h"

static const struct {
    double elo[2];
    PairModel model;
} cases[] = {{{0, 20}, {0, 0}}, {{0, 20}, {0.5, 0}}, {{0, 20}, {0.1, 0.35}}, {{0, 50}, {0.1, 0.1}}};

int main(int argc, char **argv) {
    long runs = argc > 1 ? strtol(argv[1], NULL, 10) : 4000;
    Rng rng = {1};
    puts("ELO0,ELO1  draws  bias  truth   wrong   mean games");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int truth = 0; truth < 2; truth++) {
            const double *elo = cases[i].elo;
            double wrong = 0, games = 0;
            for (long run = 0; run < runs; run++) {
                Sprt sprt = {{elo[0], elo[1]}};
                SprtResult result = pairs_decide(&sprt, elo[truth], cases[i].model, &rng);
                wrong += result != (truth ? SPRT_H1 : SPRT_H0);
                for (int score = 0; score < PAIR_SCORES; score++)
                    games += 2 * (double)sprt.pairs[score];
            }
            printf("%4g,%-4g  %5.2f  %4.2f     H%d  %5.2f%%  %11.0f\n", elo[0], elo[1],
                   cases[i].model.draws, cases[i].model.bias, truth, 100 * wrong / (double)runs,
                   games / (double)runs);
        }
    return 0;
}
