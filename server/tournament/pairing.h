/* Who meets whom. Every pairing plays the same openings from both seats, so seats always balance.
 */
#pragma once

#include "server/tournament/tournament.h"

/* Settles settings.rounds, where 0 asks for the default, and checks the tournament's size. */
bool pairing_plan(Tournament *tournament, Fault *fault);

/* Adds the next fixtures: all of a round robin, or one Swiss round. Call it when every game so far
 * is over. False if there is nothing left to pair. */
bool pairing_extend(Tournament *tournament);
