/* A tournament as it is being run: who can play now, and which of its waiting fixtures therefore
 * become games or forfeits. The work for one game grows with the entrants, not the fixtures. */
#pragma once

#include "common/base/map.h"
#include "server/core/services.h"
#include "server/host/storage.h"

/* What is not stored about an entrant. A restart begins it anew. */
typedef struct {
    int *games_in_play; /* in all tournaments, which share this count */
    int64_t away_since_ms, rests_until_ms;
    bool has_bot;     /* connected; kept up only in a ladder */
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
    Attendance attendance[MOST_ENTRANTS];
    Map *games_in_play; /* by account, for all tournaments */
    List live;
    Buf queue; /* in a ladder: the indexes, as int, of fixtures that were waiting when last seen */
    int64_t due_ms;        /* when it must next be looked at */
    int64_t idle_since_ms; /* INT64_MAX while there is something to play */
    int saves_left;        /* of fixtures: once they are spent, the rest waits for the next pass */

    /* The director's own */
    const Table *table;
    bool table_failed;
    Buf ungraded; /* the indexes, as int, of fixtures whose game ended before the table came */
    bool in_job;  /* that grades the last of them, or chooses the openings */
    bool fitting; /* a job is */
    int64_t fitted_ms;
    bool reopened;
    ListLink link;
} Run;

/* Starts or decides every fixture that it can, and sets due_ms for those that wait on time. */
void seating_fill(Run *run);

void seating_wake_by(Run *run, int64_t due_ms);

/* Changes a fixture, and stores it. */
void seating_set_fixture(Run *run, int index, Fixture fixture);
/* The same, for one that is decided without play. */
void seating_decide(Run *run, int index, Result result);
/* Stores the fixtures from this one on, which have just been paired. */
void seating_save_new(Run *run, int first);

/* Begins the attendance of an entrant. */
void seating_attend(Run *run, int entrant);
/* Whether its games in play leave room for another. A level always has. */
bool seating_has_room(const Run *run, int entrant);
void seating_start_game(Run *run, int index);

/* Notes that a fixture's game is in play, and that it no longer is. */
void seating_add_live(Run *run, int index);
void seating_release(Run *run, LiveGame *game, const Match *match);

/* Gives the absent and the silent a new start. */
void seating_forgive(Run *run);
