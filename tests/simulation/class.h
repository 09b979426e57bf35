/* The simulation's host, who runs a tournament and a ladder among the actors. Like the audit, it
 * acts just after a start, over a connection with no faults. */
#pragma once

#include "tests/simulation/actor.h"
#include "tests/support/rig.h"

typedef enum {
    CLASS_NONE,
    CLASS_BEGINS,  /* the actors are enrolled, and both are started */
    CLASS_GOES_ON, /* the host may pause, resume or replay */
    CLASS_CLOSES,  /* the ladder is stopped, and the tournament left to end */
    CLASS_IS_OVER, /* both must have finished */
} ClassStage;

/* Checks the games and standings against the ledger and each other, and then acts. Returns the
 * number of games that count in the ladder. */
int class_visit(Rig *rig, Ledger *ledger, Actor *actors, size_t count, ClassStage stage);
