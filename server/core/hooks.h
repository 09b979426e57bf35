/* What the core asks of the host's side, which builds rosters, ratings and tournaments on it. The
 * core may be walking its lists when it sends a note, so a hook must not open or end rooms: it sets
 * a timer. */
#pragma once

#include "server/core/commands.h"

struct Host {
    const Command *commands;
    size_t command_count;
    /* After the rooms are back. False for damage. */
    bool (*restore)(Core *core, Fault *fault);
    void (*close)(Core *core);
    /* A player came or went. */
    void (*note_presence)(Core *core, const Player *player);
    /* A game ended. What this stores is committed with the result. */
    void (*note_result)(Core *core, const Room *room);
    /* The table is ready, or cannot be had. */
    void (*note_table)(Core *core);
};
