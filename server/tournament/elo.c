#include "server/tournament/elo.h"

#include <math.h>

double elo_gain(double rating, double opponent, double score) {
    double expected = 1 / (1 + pow(10, (opponent - rating) / 400));
    return ELO_K * (score - expected);
}
