/* Points and ranks, worked out afresh from the fixtures so that no game can count twice. */
#pragma once

#include "server/tournament/tournament.h"

typedef struct {
    int entrant;
    int rank; /* from 1; shared by those whom no tie-break parts */
    double points;
    double tiebreak; /* see standings_tiebreak_name */
    int games, wins, draws, losses, byes;
    int forfeits[REASON_OF_GAME]; /* by reason */
    int moves, kept;
} Standing;

/* Fills one row for each entrant, best first: by points, tiebreak, accuracy and wins. A win is 1
 * point and a draw half; a Swiss bye is worth a pairing won. */
void standings_rank(const Tournament *tournament, Standing *rows);

/* Sonneborn-Berger adds up each game's points times the opponent's total. Buchholz adds up the
 * totals of the opponents met. */
const char *standings_tiebreak_name(TournamentFormat format);

/* The share of moves that kept the position's value; NAN if none was graded. */
double standing_accuracy(const Standing *row);

/* What a seat earns from a game that is over. If neither player came, both lose. */
double standings_points(Result result, int seat);
bool standings_is_forfeit(Reason reason);
