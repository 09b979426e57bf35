/* A run of `simulate`: self-play with a progress bar, Ctrl-C, players that are commands, a file of
 * the games and a test that can end it early. */
#pragma once

#include "client/study/faults.h"
#include "common/ai/selfplay.h"
#include "common/ai/sprt.h"

typedef struct {
    Selfplay plan;          /* but for its callbacks */
    BotCommand commands[2]; /* for the shell; not given where the plan's level plays */
    int64_t move_ms;
    const char *save_path; /* or NULL */
    bool has_sprt;         /* then the plan alternates */
    Sprt sprt;

    /* The outcome, which does not depend on the number of threads. */
    Tally tally;
    /* Games that an earlier one had played, move for move. They are not looked for between two
     * levels with no test, since a level draws its chances afresh for every game. */
    uint64_t repeats;
    Faults faults[2]; /* each one lost a game */
    double seconds;
    bool interrupted;
} Simulation;

static inline bool simulation_has_command(const Simulation *simulation) {
    return simulation->commands[0].shell || simulation->commands[1].shell;
}

/* Fails, and says why on standard error, if a command cannot be started or a game not saved. */
bool simulation_run(Simulation *simulation);

/* A level's name, or "exec:" and the command. */
void simulation_add_player(const Simulation *simulation, int player, Buf *out);

void simulation_write_text(const Simulation *simulation, Buf *out);
/* One line, which holds no timing, so that runs with one seed can be compared. */
void simulation_write_json(const Simulation *simulation, Buf *out);
