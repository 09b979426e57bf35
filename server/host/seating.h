/* A tournament as it is being run: who can play now, and which of its waiting fixtures therefore
 * become games or forfeits. The work for one game grows with the entrants, not the fixtures. */
#pragma once

#include "server/core/services.h"
#include "server/host/storage.h"

/* What is not stored about an entrant. A restart begins it anew. */
typedef struct {
    int *games_in_play; /* in all tournaments, which share this count */
    int64_t away_since_ms, rests_until_ms;
    int silent_games; /* lost on time in a row, without a move */
} Attendance;

typedef struct {
    int64_t match;
    int fixture;
    ListLink link;
} LiveGame;

/* A tournament in memory. */
typedef struct {
    Core *core;
    Tournament tournament;
    Attendance attendance[LIMIT_ENTRANTS];
    List live;
    int64_t due_ms;        /* when it must next be looked at */
    int64_t idle_since_ms; /* INT64_MAX while there is something to play */
    int saves_left;        /* of fixtures: once they are spent, the rest waits for the next pass */

    /* The director's own */
    const Table *table;
    bool table_failed;
    Buf ungraded; /* the indexes, as int, of fixtures whose game ended before the table came */
    bool in_job;  /* that grades the last of them, or chooses the openings */
    bool has_openings;
    bool reopened;
    ListLink link;
} Run;

/* Starts or decides every fixture that it can, and sets due_ms for those that wait on time. */
void seating_fill(Run *run);

/* Changes a fixture, and stores it. */
void seating_set_fixture(Run *run, int index, int64_t match, Result result);

/* Notes that a fixture's game is in play, and that it no longer is. */
void seating_add_live(Run *run, int index);
void seating_release(Run *run, LiveGame *game, const Match *match);

/* Gives the absent and the silent a new start. */
void seating_forgive(Run *run);
