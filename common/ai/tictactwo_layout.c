#include "common/ai/tictactwo_layout.h"

static void rank_sets(Layout *layout) {
    uint16_t fitting[LAYOUT_PIECES + 1] = {0};
    for (uint32_t low = 0; low < COUNT_OF(layout->low[0]); low++)
        for (int spare = __builtin_popcount(low); spare <= LAYOUT_PIECES; spare++)
            layout->low[spare][low] = fitting[spare]++;
    unsigned rank = 0;
    for (uint32_t cells = 0; cells < 1u << LAYOUT_CELLS;) {
        int spare = LAYOUT_PIECES - __builtin_popcount(cells);
        if (cells % (1 << LAYOUT_LOW_BITS) == 0) {
            layout->high[cells >> LAYOUT_LOW_BITS].rank = rank;
            layout->high[cells >> LAYOUT_LOW_BITS].spare = spare;
        }
        layout->sets[rank++].cells = cells;
        cells += spare ? 1 : cells & -cells; /* the next mask with few enough bits */
    }
    CHECK(rank == LAYOUT_SETS);
}

static void add_row(Layout *layout, uint32_t cells) {
    CHECK(layout->row_count < LAYOUT_MAX_ROWS);
    LayoutRow *row = &layout->rows[layout->row_count];
    int free_cells = LAYOUT_CELLS - __builtin_popcount(cells);
    *row = (LayoutRow){.cells = cells, .start = layout->entries};
    row->sets = cells ? layout_rank(layout, 1u << free_cells) : LAYOUT_SETS;
    uint32_t rest = cells;
    for (int i = 0; i < LAYOUT_PIECES; i++, rest &= rest - 1) row->before[i] = (rest & -rest) - 1;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        row->images[symmetry] = layout_rank(layout, symmetry_apply(symmetry, LAYOUT_SIDE, cells));
        LayoutSet *image = &layout->sets[row->images[symmetry]];
        if (image->to_row) continue;
        row->distinct |= 1 << symmetry;
        image->row = layout->row_count;
        for (int back = 0; back < SYMMETRIES; back++)
            image->to_row |= (symmetry_apply(back, LAYOUT_SIDE, image->cells) == cells) << back;
    }
    layout->entries += (size_t)row->sets * LAYOUT_GRIDS;
    layout->row_count++;
}

Layout *layout_new(void) {
    Layout *layout = mem_alloc(sizeof *layout);
    rank_sets(layout);
    for (int rank = 0; rank < LAYOUT_SETS; rank++)
        if (!layout->sets[rank].to_row) add_row(layout, layout->sets[rank].cells);
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++)
        for (int grid = 0; grid < LAYOUT_GRIDS; grid++)
            layout->grid_images[symmetry][grid] =
                __builtin_ctz(symmetry_apply(symmetry, 3, 1u << grid));
    return layout;
}

size_t layout_entry(const Layout *layout, const Position *position) {
    const TictactwoBoard *board = tictactwo_board(position);
    const LayoutSet *waiter = &layout->sets[layout_rank(layout, board->cells[2 - position->seat])];
    const LayoutRow *row = &layout->rows[waiter->row];
    int symmetry = __builtin_ctz(waiter->to_row);
    uint32_t mover = symmetry_apply(symmetry, LAYOUT_SIDE, board->cells[position->seat - 1]);
    return row->start + layout_rank(layout, layout_squeeze(row, mover)) * LAYOUT_GRIDS +
           layout->grid_images[symmetry][board->grid - 1];
}
