/* Random games from the usual start, much faster than the engine can play them. Every ply is
 * played, and every lettered legal move is exactly as likely. The result depends on the seed alone,
 * not on the processor. */
#pragma once

#include "common/ai/tally.h"

enum {
    PLAYOUT_MAX_LANES = 256,
    PLAYOUT_LEAST_LIMIT = 9, /* a lower move limit needs the engine */
};

/* A ply just played. Several games run side by side, each in a lane. */
typedef struct {
    int lane, ply; /* the ply counts from 0 */
    int choices;   /* how many legal moves there were */
    uint32_t cells[2];
    uint8_t grid;
} PlayoutStep;

typedef struct {
    uint64_t games, seed;
    Tally *tally; /* is added to */
    /* Optional, and slow: lets a test follow every ply with the engine. */
    void (*watch)(void *context, const PlayoutStep *step);
    void *context;
    bool portable; /* do without instructions that only some processors have */
} Playout;

void playout_tictactoe(const Playout *playout);
void playout_tictactwo(const Playout *playout, int move_limit);
