/* Tic-Tac-Two's extras: its values, from a table, and what makes it fast to search. */
#include "common/games/tictactwo.h"

#include "common/ai/tictactwo_layout.h"
#include "common/ai/tictactwo_playout.h"
#include "common/ai/tictactwo_solver.h"
#include "common/ai/value.h"
#include "common/games/list.h"

static void *index_new(size_t *entries) {
    Layout *layout = layout_new();
    *entries = layout->entries;
    return layout;
}

static int stored_value(TableData table, const Position *position) {
    return table.values[layout_entry(table.index, position)];
}

/* The table holds values with no slide barred. A placement or shift lifts the bar, so only a run of
 * slides is in doubt, and while it lasts the pieces stand still: it is a small game of its own
 * among 18 stops, one for each seat to move and place of the grid, that is solved when it is
 * needed. */

typedef struct {
    bool visited;
    int floor; /* the best that does not depend on the bar */
    int slide_count;
    struct {
        uint8_t grid; /* where it goes */
        int value;
    } slides[8];
} Stop;

typedef struct {
    TableData table;
    Stop stops[2][9];
} Slides;

static Stop *stop_at(Slides *slides, int seat, int grid) {
    return &slides->stops[seat - 1][grid - 1];
}

static void visit(Slides *slides, Position position) {
    Stop *stop = stop_at(slides, position.seat, tictactwo_board(&position)->grid);
    if (stop->visited) return;
    *stop = (Stop){.visited = true, .floor = VALUE_WORST};
    tictactwo_board(&position)->barred = 0;
    int ceiling = stored_value(slides->table, &position);
    Move moves[GAME_MAX_MOVES];
    int count = game_tictactwo.legal(&position, moves);
    /* Slides come last, so they are not followed if another move is as good as any. */
    for (int i = 0; i < count && stop->floor != ceiling; i++) {
        Position after = position;
        game_tictactwo.play(&after, moves[i]);
        int value = after.result.reason ? value_of_ending(&position, &after) : 0;
        if (tictactwo_board(&after)->barred) {
            stop->slides[stop->slide_count].grid = tictactwo_board(&after)->grid;
            stop->slides[stop->slide_count++].value = value;
            if (!after.result.reason) visit(slides, after);
        } else {
            if (!after.result.reason) value = value_add_ply(-stored_value(slides->table, &after));
            stop->floor = value_better(stop->floor, value);
        }
    }
}

static int best_from(const Stop *stop, int barred_grid) {
    int best = stop->floor;
    for (int i = 0; i < stop->slide_count; i++)
        if (stop->slides[i].grid != barred_grid) best = value_better(best, stop->slides[i].value);
    return best;
}

/* Slides start as draws and are revalued until nothing changes, so endless sliding stays a draw. */
static bool revalue(Slides *slides, int seat, int grid) {
    Stop *stop = stop_at(slides, seat, grid);
    bool changed = false;
    for (int i = 0; i < stop->slide_count; i++) {
        const Stop *next = stop_at(slides, seat_other(seat), stop->slides[i].grid);
        if (!next->visited) continue; /* the slide ends the game */
        int value = value_add_ply(-best_from(next, grid));
        changed |= value != stop->slides[i].value;
        stop->slides[i].value = value;
    }
    return changed;
}

static int value_with_bar(TableData table, const Position *position) {
    const TictactwoBoard *board = tictactwo_board(position);
    Slides slides = {table};
    visit(&slides, *position);
    const Stop *here = stop_at(&slides, position->seat, board->grid);
    for (bool changed = here->slide_count; changed;) {
        changed = false;
        for (int i = 0; i < 18; i++) changed |= revalue(&slides, 1 + i / 9, 1 + i % 9);
    }
    return best_from(here, board->grid + board->barred - 5);
}

static int value(TableData table, const Position *position) {
    return (tictactwo_board(position)->barred ? value_with_bar : stored_value)(table, position);
}

/* Pieces in hand are alike, so the first stands for them all. */
static Move representative(const Position *position, Move move) {
    const uint8_t *pieces = tictactwo_board(position)->pieces;
    int piece = move >> 4, first = piece - piece % LAYOUT_PIECES;
    if (piece == 2 * LAYOUT_PIECES || pieces[piece]) return move;
    while (pieces[first]) first++;
    return (Move)(first << 4 | (move & 15));
}

const Extras extras_tictactwo = {
    .game = &game_tictactwo,
    .value = value,
    .table = &(const TableFormat){.version = 1, .megabytes = 550, index_new, tictactwo_solve},
    .playout = tictactwo_playout,
    .playout_batch = 1 << 14,
    .representative = representative,
    .hard_depth = 7,
    .opening_plies = 4,
};

const Extras extras_tictactwo_original = {
    .game = &game_tictactwo_original,
    .value = stored_value,
    .table =
        &(const TableFormat){.version = 1, .megabytes = 620, index_new, tictactwo_solve_original},
    .representative = representative,
    .opening_plies = 4,
};
