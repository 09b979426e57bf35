/* Elo ratings of registered players, one for each game. They live only in the storage, and what
 * one player gains the other loses. */
#pragma once

#include "server/host/storage.h"

/* The change in a rating after scoring 1, 0.5 or 0 against an opponent. */
double ratings_gain(double rating, double opponent, double score);

/* Whether a game that two registered players have ended is one to rate. */
bool ratings_count(const Match *match);
/* Rates such a game, and returns what seat 1 gained. */
double ratings_add(Storage *storage, const Match *match);
void ratings_take_back(Storage *storage, const Tournament *tournament, const Fixture *fixture);
