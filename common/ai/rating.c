#include "common/ai/rating.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "common/base/check.h"

/* The work is done on strengths, whose difference is the natural logarithm of the odds. */
#define POINTS_PER_STRENGTH (400 / M_LN10)
#define CLOSE_ENOUGH 1e-6

enum { MOST_STEPS = 200, MOST_ROUNDS_IN_A_STEP = 200 };

static double chance(double lead) { return 1 / (1 + exp(-lead)); }

static Rating rating_of(double strength, double information, int games) {
    return (Rating){RATING_START + POINTS_PER_STRENGTH * strength,
                    POINTS_PER_STRENGTH / sqrt(information), games};
}

/* The share of a step of Newton's method that is sure to raise the likelihood, if the whole step
 * would change no lead by more than `reach`. */
static double safe_share(double reach) { return reach > 0 ? log1p(reach) / reach : 1; }

typedef struct {
    double strength;
    double surplus;     /* points above those expected, which the step has yet to explain */
    double information; /* how fast the expected points rise with the strength */
    double step, direction, effect;
} Unknown;

typedef struct {
    const Meeting *meetings;
    double *information; /* by meeting */
    int meeting_count;
    Unknown *players;
    int count;
} Fit;

// NOLINTBEGIN(bugprone-macro-parentheses): `player` is a declared name
#define EACH_PLAYER(player, fit)                                                                   \
    for (Unknown *player = (fit)->players; (player) < (fit)->players + (fit)->count; (player)++)
// NOLINTEND(bugprone-macro-parentheses)

static void measure(const Fit *fit) {
    EACH_PLAYER(player, fit) {
        double expected = chance(player->strength);
        player->surplus = 0.5 - expected;
        player->information = expected * (1 - expected);
    }
    for (int i = 0; i < fit->meeting_count; i++) {
        const Meeting *meeting = &fit->meetings[i];
        Unknown *one = &fit->players[meeting->players[0]];
        Unknown *other = &fit->players[meeting->players[1]];
        double expected = chance(one->strength - other->strength);
        double surplus = meeting->points - meeting->games * expected;
        fit->information[i] = meeting->games * expected * (1 - expected);
        one->surplus += surplus;
        other->surplus -= surplus;
        one->information += fit->information[i];
        other->information += fit->information[i];
    }
}

/* What a move in each player's `direction` does to everyone's expected points. Returns the
 * curvature along it. */
static double find_effects(const Fit *fit) {
    EACH_PLAYER(player, fit) player->effect = player->information * player->direction;
    for (int i = 0; i < fit->meeting_count; i++) {
        Unknown *one = &fit->players[fit->meetings[i].players[0]];
        Unknown *other = &fit->players[fit->meetings[i].players[1]];
        one->effect -= fit->information[i] * other->direction;
        other->effect -= fit->information[i] * one->direction;
    }
    double curvature = 0;
    EACH_PLAYER(player, fit) curvature += player->direction * player->effect;
    return curvature;
}

static double unexplained(const Fit *fit) {
    double sum = 0;
    EACH_PLAYER(player, fit) sum += player->surplus * player->surplus / player->information;
    return sum;
}

/* Newton's step, by conjugate gradients: they need no matrix of all players by all players. */
static void find_step(const Fit *fit) {
    EACH_PLAYER(player, fit) player->step = player->direction = 0;
    double first = unexplained(fit), left = first, before = first;
    for (int round = 0; round < MOST_ROUNDS_IN_A_STEP && left > first * 1e-6; round++) {
        EACH_PLAYER(player, fit) {
            player->direction =
                player->surplus / player->information + player->direction * left / before;
        }
        double length = left / find_effects(fit);
        EACH_PLAYER(player, fit) {
            player->step += length * player->direction;
            player->surplus -= length * player->effect;
        }
        before = left;
        left = unexplained(fit);
    }
}

/* Moves everyone by a share of the step. Returns whether the likelihood still rises that way. */
static bool move_by(const Fit *fit, double share) {
    EACH_PLAYER(player, fit) player->strength += share * player->step;
    measure(fit);
    double slope = 0;
    EACH_PLAYER(player, fit) slope += player->step * player->surplus;
    return slope >= 0;
}

/* Takes the whole step, and goes back while that was too far. Returns the step's reach. */
static double take_step(const Fit *fit) {
    double highest = 0, lowest = 0;
    EACH_PLAYER(player, fit) {
        highest = fmax(highest, player->step);
        lowest = fmin(lowest, player->step);
    }
    double safe = safe_share(highest - lowest), taken = 0, share = 1;
    while (!move_by(fit, share - taken) && share > safe) {
        taken = share;
        share = fmax(share / 2, safe);
    }
    return highest - lowest;
}

void rating_fit(const Meeting *meetings, int meeting_count, Rating *ratings, int players) {
    Fit fit = {meetings, mem_alloc((meeting_count + 1) * sizeof(double)), meeting_count,
               mem_alloc((players + 1) * sizeof(Unknown)), players};
    measure(&fit);
    for (int step = 0; step < MOST_STEPS; step++) {
        find_step(&fit);
        if (take_step(&fit) < CLOSE_ENOUGH) break;
    }
    for (int i = 0; i < players; i++)
        ratings[i] = rating_of(fit.players[i].strength, fit.players[i].information, 0);
    for (int i = 0; i < meeting_count; i++)
        for (int side = 0; side < 2; side++)
            ratings[meetings[i].players[side]].games += meetings[i].games;
    free(fit.information);
    free(fit.players);
}

Rating rating_unknown(void) { return rating_of(0, 0.25, 0); }

Rating rating_measured_from(Rating rating, Rating anchor) {
    return (Rating){rating.value - anchor.value + RATING_START, hypot(rating.error, anchor.error),
                    rating.games};
}

double rating_expected_score(double rating, double opponent) {
    return chance((rating - opponent) / POINTS_PER_STRENGTH);
}

/* Fits one player alone, starting from a guess. */
static Rating fit_alone(const RatedGame *games, int count, const Rating *ratings, double value) {
    for (int steps = 1;; steps++) {
        double expected = rating_expected_score(value, RATING_START);
        double surplus = 0.5 - expected, information = expected * (1 - expected);
        for (const RatedGame *game = games; game < games + count; game++) {
            expected = rating_expected_score(value, ratings[game->opponent].value);
            surplus += game->points - expected;
            information += expected * (1 - expected);
        }
        double step = surplus / information;
        value += POINTS_PER_STRENGTH * step * safe_share(fabs(step));
        if (fabs(step) < CLOSE_ENOUGH || steps == MOST_STEPS)
            return rating_of((value - RATING_START) / POINTS_PER_STRENGTH, information, count);
    }
}

int rating_curve(const RatedGame *games, int count, const Rating *ratings,
                 Rating curve[RATING_CURVE_POINTS]) {
    int points = count < RATING_CURVE_POINTS ? count : RATING_CURVE_POINTS;
    for (int i = 0; i < points; i++)
        curve[i] = fit_alone(games, (int)((i + 1LL) * count / points), ratings,
                             i ? curve[i - 1].value : RATING_START);
    return points;
}
