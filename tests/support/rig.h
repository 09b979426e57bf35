/* The real core and store on virtual time, with no sockets or threads. Scenarios, the simulation
 * and the fuzzers all drive the server through this. One rig runs at a time. */
#pragma once

#include "server/core/core.h"
#include "server/store/store.h"

enum { SECOND = 1000, MINUTE = 60 * SECOND, HOUR = 60 * MINUTE };

typedef struct {
    const char *folder; /* borrowed; NULL keeps the database in memory */
    CoreConfig config;
    Now now;
    Store *store;
    Core *core;
} Rig;

/* The seed decides every token, room code and computer's move. */
Rig rig_make(const char *folder, uint64_t seed);

bool rig_start(Rig *rig, Fault *fault);
static inline Storage *rig_storage(const Rig *rig) { return store_storage(rig->store); }
/* As kill -9: the sessions are gone, and so is all that was not committed. */
void rig_kill(Rig *rig);

/* Moves time on. Deadlines wait for core_expire. */
void rig_advance(Rig *rig, int64_t ms);

/* Runs the oldest waiting job, if there is one. There is never a table. */
bool rig_work(Rig *rig);
