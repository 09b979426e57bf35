/* What makes a game solved, or fast to play by computer. All of it is optional: a game that is not
 * in the list in extras.c is played by search, with nothing but its rules. */
#pragma once

#include <stddef.h>

#include "common/ai/playout.h"
#include "common/base/rng.h"
#include "common/rules/game.h"

/* How to run a solver. {0} gives the defaults. */
typedef struct {
    int threads;     /* 0: one for each core */
    bool background; /* at a low priority, as a server does beside its games */
    /* Optional; called on the caller's thread about ten times a second. `percent` is 0-99 and never
     * falls. Returning false cancels. */
    bool (*progress)(void *context, int percent);
    void *context;
} Solving;

/* A table is a byte for each entry, and an index that finds a position's entry. */
typedef struct {
    void *index;
    int8_t *values;
} TableData;

typedef struct {
    int version;   /* of the file: raise it with any change to the rules or the index */
    int megabytes; /* of memory, to build it */
    /* Sets how many entries there are. The caller frees the index. */
    void *(*index_new)(size_t *entries);
    /* Fills the values, which are zeros. False if memory is short or `progress` cancels. */
    bool (*solve)(TableData table, const Solving *solving);
} TableFormat;

typedef struct {
    const Game *game;

    /* The exact value of an unfinished position, as value.h defines it. */
    int (*value)(TableData table, const Position *position);
    const TableFormat *table; /* if `value` needs one */

    /* Plays random games much faster than the rules can. */
    void (*playout)(const Playout *playout);
    int playout_batch; /* how many games take it a few milliseconds */
    /* Plays one random game on from an unfinished position, and returns the winner or 0. It counts
     * down `plies_left`, and draws when none is left. It is a faster rollout_by_rules, which
     * takes the same random numbers to the same result. */
    int (*rollout)(const Position *from, int *plies_left, Rng *rng);

    /* The one legal move that stands for all those that differ from `move` only in name. */
    Move (*representative)(const Position *position, Move move);

    /* For a game so small that playouts would make the levels too strong: they then only look
     * ahead, and `hard` this many plies. */
    int hard_depth;
    int opening_plies; /* of the shortest openings */
} Extras;

/* Never NULL: for a game with none, every member is zero. */
const Extras *extras_of(const Game *game);
