/* Ratings by a Bradley-Terry fit: those under which all the results together are likeliest, so the
 * order of the games does not matter. A lead of 400 means odds of 10 to 1. Each player is also
 * given one draw against a rating of RATING_START, which keeps a perfect score finite. */
#pragma once

enum { RATING_START = 1500, RATING_CURVE_POINTS = 32 };

/* Games between two different players, who are numbered from 0. Two may have several. */
typedef struct {
    int players[2];
    int games;
    double points; /* of the first: 1 for a win and half for a draw */
} Meeting;

typedef struct {
    double value;
    double error; /* one standard error, taking the opponents' ratings as known */
    int games;
} Rating;

/* Fills a rating for each player. The time grows with the meetings, not with their games. */
void rating_fit(const Meeting *meetings, int meeting_count, Rating *ratings, int players);

/* That of a player with no game. */
Rating rating_unknown(void);

/* On the scale that puts another player at RATING_START. */
Rating rating_measured_from(Rating rating, Rating anchor);

/* The share of the points that a player should take from an opponent. */
double rating_expected_score(double rating, double opponent);

typedef struct {
    int opponent;
    float points;
} RatedGame;

/* A player's rating from their first games, then from more, and last from all, which is the fit's
 * own. The opponents keep their `ratings` throughout. Returns the number of points. */
int rating_curve(const RatedGame *games, int count, const Rating *ratings,
                 Rating curve[RATING_CURVE_POINTS]);
