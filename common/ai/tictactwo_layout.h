/* Where each Tic-Tac-Two position lies in the table.
 *
 * Letters are interchangeable, so a side is a set of at most four cells. The table has a row for
 * each set of the waiting side that is the least of its mirror images. A row has an entry for each
 * set that the mover can hold among the cells left free, and each place of the grid. Sets are
 * ranked by their value as bit masks, so those on the first n cells come first, and one ranking
 * serves for the whole board and for the free cells of any row. */
#pragma once

#include <stddef.h>

#include "common/ai/symmetry.h"
#include "common/games/tictactwo.h"

enum {
    LAYOUT_SIDE = 5,
    LAYOUT_CELLS = 25,
    LAYOUT_PIECES = 4,
    LAYOUT_GRIDS = 9, /* numbered from 0 here */
    LAYOUT_SETS = 15276,
    LAYOUT_MAX_ROWS = 2048,
    LAYOUT_LOW_BITS = 12,
};

typedef struct {
    uint32_t cells;
    uint16_t row;   /* that of its least image */
    uint8_t to_row; /* a bit for each symmetry that gives that image */
} LayoutSet;

typedef struct {
    uint32_t cells;                 /* the waiting side's */
    uint32_t before[LAYOUT_PIECES]; /* the cells before each piece, rising; all, if it is in hand */
    uint32_t sets;                  /* how many the mover can hold */
    size_t start;
    uint16_t images[SYMMETRIES]; /* as ranks */
    uint8_t distinct;            /* a bit for one symmetry to each different image */
} LayoutRow;

typedef struct {
    size_t entries;
    int row_count;
    LayoutRow rows[LAYOUT_MAX_ROWS];
    LayoutSet sets[LAYOUT_SETS]; /* by rank */
    uint8_t grid_images[SYMMETRIES][LAYOUT_GRIDS];
    /* A rank is that of the high cells alone, plus that of the low ones among the sets that fit in
     * the pieces to spare. */
    struct {
        uint16_t rank, spare;
    } high[1 << (LAYOUT_CELLS - LAYOUT_LOW_BITS)];
    uint16_t low[LAYOUT_PIECES + 1][1 << LAYOUT_LOW_BITS];
} Layout;

/* The caller frees it. */
Layout *layout_new(void);

/* Ignores the barred slide. */
size_t layout_entry(const Layout *layout, const Position *position);

static inline unsigned layout_rank(const Layout *layout, uint32_t cells) {
    uint32_t high = cells >> LAYOUT_LOW_BITS, low = cells & ((1 << LAYOUT_LOW_BITS) - 1);
    return layout->high[high].rank + layout->low[layout->high[high].spare][low];
}

/* From the board's cells to the row's free cells, and back. */
static inline uint32_t layout_squeeze(const LayoutRow *row, uint32_t cells) {
    for (int i = LAYOUT_PIECES - 1; i >= 0; i--)
        cells = (cells & row->before[i]) | (cells >> 1 & ~row->before[i]);
    return cells;
}

static inline uint32_t layout_spread(const LayoutRow *row, uint32_t cells) {
    for (int i = 0; i < LAYOUT_PIECES; i++) cells += cells & ~row->before[i];
    return cells;
}
