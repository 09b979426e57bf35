/* What feeds a View: a local game, a server or a replay. A source borrows its view, does no I/O,
 * and is one allocation, released with free(). */
#pragma once

#include "client/model/action.h"
#include "common/ai/level.h"

typedef enum {
    ENTRY_LOBBY,
    ENTRY_SEEK,
    ENTRY_CREATE,
    ENTRY_JOIN,
    ENTRY_JOIN_OR_CREATE,
    ENTRY_WATCH,
} Entry;

/* The game that a person asked for. {0} gives the defaults. */
typedef struct {
    const Game *game; /* NULL: the default, but an unfinished game of any kind is resumed */
    bool vs_computer;
    Level level;
    int seat;
    char position[POSITION_TEXT_SIZE];
    int move_limit;

    /* On a server */
    Entry entry;
    char room[CODE_SIZE];
    PushClock clock;
    bool is_private;
} Setup;

static inline const Game *setup_game(const Setup *setup) {
    return setup->game ? setup->game : game_list[0];
}

typedef struct Source Source;
struct Source {
    /* Takes an action to which action_objection had none. */
    void (*act)(Source *source, const Action *action);
    /* Called after any event, and ten times a second. */
    void (*tick)(Source *source);
};
