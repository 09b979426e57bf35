/* A run of `simulate`: self-play with a progress bar, Ctrl-C and players that are commands. */
#pragma once

#include "client/study/faults.h"
#include "common/ai/selfplay.h"

typedef struct {
    Selfplay plan;           /* but for its callbacks */
    const char *commands[2]; /* for the shell; NULL where the plan's level plays */
    int64_t move_ms;

    /* The outcome. */
    Tally tally;
    Faults faults[2]; /* each one lost a game */
    double seconds;
    bool interrupted;
} Simulation;

/* Fails, and says why on standard error, if a command cannot be started. */
bool simulation_run(Simulation *simulation);

void simulation_write_text(const Simulation *simulation, Buf *out);
/* One line, which holds no timing, so that runs with one seed can be compared. */
void simulation_write_json(const Simulation *simulation, Buf *out);
