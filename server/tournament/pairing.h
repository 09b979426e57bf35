/* Who meets whom. Every pairing plays the same openings from both seats, so seats always balance.
 */
#pragma once

#include "server/tournament/tournament.h"

/* Settles settings.rounds, where 0 asks for the default, and checks the tournament's size. */
bool pairing_plan(Tournament *tournament, Fault *fault);

/* By name, so that a seed repeats a draw whoever connected first, and then shuffled for a Swiss
 * tournament, whose first round the order pairs. A ladder's levels stay in front. */
void pairing_order_entrants(Tournament *tournament);

/* Adds the next round's fixtures, which in a Swiss tournament follow from all the results so far.
 * False if there is nothing left to pair. */
bool pairing_add_round(Tournament *tournament);

/* In a ladder, the best opponent for an entrant among those with some `appeal`, which is at most 1;
 * or ENTRANT_NONE. One game in five is against the levels, each in turn. The others are against
 * whoever will tell most about the ratings. */
int pairing_choose_opponent(const Tournament *tournament, int entrant, const float *appeal);
/* Adds to a ladder the next opening of these two, from both seats. */
void pairing_add_pair(Tournament *tournament, int one, int other);
