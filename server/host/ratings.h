/* The ratings of registered players, one for each game. The storage keeps only results, and a job
 * fits them whenever somebody asks. */
#pragma once

#include "server/core/types.h"
#include "server/host/storage.h"

Handler handle_leaderboard, handle_rating;

/* Whether a game that has ended is one to rate, whoever played it. */
bool ratings_count(const Match *match);
/* For such a game between two registered players. */
void ratings_add(Storage *storage, const Match *match);
void ratings_take_back(Storage *storage, const Tournament *tournament, const Fixture *fixture);

/* The fields `rating` and `rating_error`. */
void ratings_write(Buf *out, Rating rating);
void ratings_write_curve(Buf *out, const Rating *curve, int points);
