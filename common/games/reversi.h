/* How Reversi lays out a position, which its playouts read too. A set of cells has a bit for each,
 * in reading order. */
#pragma once

#include "common/rules/game.h"

typedef POSITION_STRUCT {
    uint64_t discs[2];   /* by seat */
    uint64_t placements; /* those of the seat to move */
}
ReversiBoard;

/* A run that is not vertical can be enclosed only within these columns, and keeping to them stops
 * it from going round the edge. */
#define REVERSI_INNER UINT64_C(0x7e7e7e7e7e7e7e7e)

static inline ReversiBoard *reversi_board(const Position *position) {
    return (ReversiBoard *)position->bytes;
}

/* The unbroken runs of `theirs` that begin next to `from`, in the direction of `shift step`. The
 * longest has six discs. It is a macro so that it serves for vectors too. */
#define REVERSI_RUNS(from, theirs, shift, step)                                                    \
    __extension__({                                                                                \
        __typeof__(theirs) run = (theirs) & (from)shift(step);                                     \
        __typeof__(theirs) pairs = (theirs) & (theirs)shift(step);                                 \
        run |= (theirs)&run shift(step);                                                           \
        run |= pairs & run shift 2 * (step);                                                       \
        run | (pairs & run shift 2 * (step));                                                      \
    })

HOT uint64_t reversi_ends(uint64_t mine, uint64_t theirs, int step) {
    return REVERSI_RUNS(mine, theirs, <<, step) << step |
           REVERSI_RUNS(mine, theirs, >>, step) >> step;
}

/* The empty cells where a disc of `mine` would enclose a run. */
HOT uint64_t reversi_placements(uint64_t mine, uint64_t theirs) {
    uint64_t inner = theirs & REVERSI_INNER;
    return ~(mine | theirs) & (reversi_ends(mine, inner, 1) | reversi_ends(mine, inner, 7) |
                               reversi_ends(mine, theirs, 8) | reversi_ends(mine, inner, 9));
}

HOT uint64_t reversi_enclosed(uint64_t disc, uint64_t mine, uint64_t theirs, int step) {
    uint64_t ahead = REVERSI_RUNS(disc, theirs, <<, step);
    uint64_t behind = REVERSI_RUNS(disc, theirs, >>, step);
    return (ahead & -(uint64_t)((ahead << step & mine) != 0)) |
           (behind & -(uint64_t)((behind >> step & mine) != 0));
}

/* The discs that a new one turns. */
HOT uint64_t reversi_turned(uint64_t disc, uint64_t mine, uint64_t theirs) {
    uint64_t inner = theirs & REVERSI_INNER;
    return reversi_enclosed(disc, mine, inner, 1) | reversi_enclosed(disc, mine, inner, 7) |
           reversi_enclosed(disc, mine, theirs, 8) | reversi_enclosed(disc, mine, inner, 9);
}

/* The seat with more discs, or 0. */
static inline int reversi_leader(uint64_t first, uint64_t second) {
    int lead = __builtin_popcountll(first) - __builtin_popcountll(second);
    return (lead > 0) + 2 * (lead < 0);
}
