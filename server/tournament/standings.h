/* Points, ratings and ranks. */
#pragma once

#include "server/tournament/tournament.h"

typedef struct {
    int entrant;
    int rank; /* from 1; shared by those whom no tie-break parts */
    double points;
    double tiebreak; /* see standings_tiebreak_name */
    const Record *record;
    double merit; /* what ranks first: the points, or in a ladder the rating */
} Standing;

/* Fills one row for each entrant that is not retired, and returns how many. The best is first: by
 * merit, tiebreak, accuracy and wins. A win is 1 point and a draw half. */
int standings_rank(const Tournament *tournament, Standing *rows);

/* A Swiss bye is worth a pairing won. */
int standings_bye_points(const Tournament *tournament, const Record *record);

/* Sonneborn-Berger adds up each game's points times the opponent's total. Buchholz adds up the
 * totals of the opponents met. A ladder has neither, and gives NULL. */
const char *standings_tiebreak_name(TournamentFormat format);

/* The share of moves that kept the position's value; NAN if none was graded. */
double standings_accuracy(const Record *record);

/* A fit of a tournament's ratings. It is a copy, so any thread may run it. */
typedef struct {
    Meeting *meetings;
    int meeting_count;
    Rating *ratings; /* by entrant */
    int entrants;
    bool anchored; /* on the first entrant, which is a level */
    int64_t changes;
} RatingFit;

RatingFit standings_begin_fit(const Tournament *tournament);
void standings_run_fit(RatingFit *fit);
/* Puts a rating that an entrant has, or had, on the tournament's scale. */
Rating standings_scale(const RatingFit *fit, int entrant, Rating rating);
/* Gives the entrants their ratings, unless they have newer ones. */
void standings_keep_fit(Tournament *tournament, const RatingFit *fit);
void standings_free_fit(RatingFit *fit);
