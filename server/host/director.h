/* Runs tournaments. Whatever might let one go on only wakes it; it then looks at everything afresh,
 * at the end of the pass. A game's result, its fixture and its part in the ratings are stored in
 * one transaction, so a crash can neither lose a game nor count it twice. */
#pragma once

#include "server/host/seating.h"

struct Host {
    Core *core;
    /* Every unfinished tournament, the newest, and a few others. One of those may go whenever
     * another is adopted. */
    List runs;
    int64_t newest;
    int64_t changed_runs_dropped;
    Map games_in_play;   /* by account */
    RateLimit old_reads; /* of tournaments that are not in memory */
};

/* The calls of HostSide */
Host *director_open(Core *core, Fault *fault);
void director_close(Host *host);
void director_hear(Host *host, const Event *event);
int64_t director_deadline(const Host *host);
void director_advance_all(Host *host);

/* These take over a tournament: one that was read, and one that was planned, which gets an id. */
Run *director_adopt(Host *host, Tournament *tournament);
Run *director_start(Host *host, Tournament *tournament);
/* NULL if it is not in memory. */
Run *director_find(const Host *host, int64_t id);
int director_count_unfinished(const Host *host);

/* What a host can do. Each leaves the rest to director_advance. */
void director_pause(Run *run);
/* Also reopens a finished tournament. Absent entrants get a new wait. */
void director_resume(Run *run);
void director_stop(Run *run);
void director_set_withdrawn(Run *run, int entrant, bool withdrawn);
/* Strikes out a fixture's game, so that it waits to be played again. */
void director_strike(Run *run, int index);
/* Does what can be done now, and stores the tournament. */
void director_advance(Run *run);
