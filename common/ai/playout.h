/* The terms of a game's fast playout: random games from the usual start, played to their end. Every
 * legal move is exactly as likely, and the result depends on the seed alone, not on the processor.
 */
#pragma once

#include "common/ai/tally.h"

enum {
    PLAYOUT_MAX_LANES = 256,
    PLAYOUT_LEAST_LIMIT = 9, /* games with a lower move limit are played by the rules */
};

/* A ply just played. Several games run side by side, each in a lane. */
typedef struct {
    int lane, ply; /* the ply counts from 0 */
    int choices;   /* how many legal moves there were */
    /* What the scene now shows: its grid, and the seat on each cell. */
    int grid;
    uint8_t seats[SCENE_MAX_CELLS];
} PlayoutStep;

typedef struct {
    uint64_t games, seed;
    int move_limit;
    Tally *tally; /* is added to */
    /* Optional, and slow: lets a test follow every ply with the rules. */
    void (*watch)(void *context, const PlayoutStep *step);
    void *context;
} Playout;
