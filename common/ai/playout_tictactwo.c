/* A ply picks its move by number, with tables and no branch, instead of listing the legal ones. It
 * is a long chain of dependent steps, so several games take turns and the processor overlaps them. */
#include "common/ai/playout.h"

#include <stdlib.h>

#include "common/ai/bits.h"
#include "common/base/rng.h"
#include "common/rules/lines.h"

enum { LANES = 4, PIECES = 4, MIDDLE = 4, GRID_CELLS = 0x1ce7 };

/* Some of the grid's squares. They are kept as cells of a grid in the top left corner. */
typedef struct {
    uint8_t count;
    bool has_line;
    uint16_t nth[9]; /* each one's bit; 0 past the last */
} Squares;

/* The grid's place together with where it may slide. Stand 9 * a + b is at a having come from b;
 * with a equal to b nothing is barred. */
typedef struct {
    uint8_t corner, slide_count, unbarred, slides[8];
} Stand;

typedef struct {
    Squares squares[GRID_CELLS + 1];
    Stand stands[81];
    struct {
        uint8_t piece, square;
    } picks[10][GAME_MAX_MOVES]; /* by the number of empty squares and that of the move */
} Tables;

typedef struct {
    uint32_t mover, waiter; /* cells */
    uint32_t mover_hand, waiter_hand;
    uint32_t stand, ply;
} Lane;

static Tables *tables_new(void) {
    Tables *tables = mem_alloc(sizeof *tables);
    for (unsigned bits = 0; bits < 512; bits++) {
        Squares *squares = &tables->squares[bits_cells(bits, 0)];
        squares->has_line = lines_complete(bits);
        for (unsigned rest = bits; rest; rest &= rest - 1)
            squares->nth[squares->count++] = bits_cells(rest & -rest, 0);
    }
    for (int grid = 0; grid < 9; grid++)
        for (int from = 0; from < 9; from++) {
            Stand *stand = &tables->stands[9 * grid + from];
            *stand = (Stand){.corner = bits_corner(grid), .unbarred = 9 * grid + grid};
            for (unsigned to = bits_neighbours(grid) & ~(1u << from); to; to &= to - 1)
                stand->slides[stand->slide_count++] = 9 * __builtin_ctz(to) + grid;
        }
    for (int empty = 1; empty <= 9; empty++)
        for (int move = 0; move < GAME_MAX_MOVES; move++) {
            tables->picks[empty][move].piece = move / empty < PIECES ? move / empty : PIECES;
            tables->picks[empty][move].square = move % empty;
        }
    return tables;
}

static void show_ply(const Playout *playout, const Lane *lane, int index, unsigned choices) {
    PlayoutStep step = {index, lane->ply - 1, choices, .grid = lane->stand / 9 + 1};
    step.cells[lane->ply % 2] = lane->mover;
    step.cells[1 - lane->ply % 2] = lane->waiter;
    playout->watch(playout->context, &step);
}

static void pass_turn(Lane *lane, uint32_t change, bool placed, uint32_t stand) {
    *lane = (Lane){lane->waiter, lane->mover ^ change, lane->waiter_hand, lane->mover_hand - placed,
                   stand, lane->ply + 1};
}

/* The first four plies are placements, and cannot win. */
static void start_game(const Playout *playout, const Tables *tables, Lane *lane, int index,
                       Rng *rng) {
    *lane = (Lane){0, 0, PIECES, PIECES, 9 * MIDDLE + MIDDLE};
    int corner = bits_corner(MIDDLE);
    for (int ply = 0; ply < 4; ply++) {
        const Squares *empty = &tables->squares[~(lane->mover | lane->waiter) >> corner & GRID_CELLS];
        unsigned choices = lane->mover_hand * empty->count;
        pass_turn(lane, empty->nth[rng_below(rng, 9 - ply)] << corner, true, lane->stand);
        if (playout->watch) show_ply(playout, lane, index, choices);
    }
}

/* Moves are numbered: shifts, then placements, then slides. Returns how many there were. */
static unsigned play_ply(const Tables *tables, Lane *lane, Rng *rng) {
    const Stand *stand = &tables->stands[lane->stand];
    const Squares *mine = &tables->squares[lane->mover >> stand->corner & GRID_CELLS];
    const Squares *empty =
        &tables->squares[~(lane->mover | lane->waiter) >> stand->corner & GRID_CELLS];
    unsigned piece_moves = (mine->count + lane->mover_hand) * empty->count;
    unsigned choices = piece_moves + stand->slide_count, move = rng_below(rng, choices);
    uint32_t is_piece_move = -(uint32_t)(move < piece_moves); /* all ones, or 0 */
    uint32_t from = mine->nth[tables->picks[empty->count][move].piece];
    uint32_t to = empty->nth[tables->picks[empty->count][move].square];
    uint32_t slid = stand->slides[(move - piece_moves) % 8];
    pass_turn(lane, (from | to) << stand->corner & is_piece_move, is_piece_move & !from,
              (stand->unbarred & is_piece_move) | (slid & ~is_piece_move));
    return choices;
}

/* Counts the game if it is over. */
static bool finish_game(const Tables *tables, const Lane *lane, uint32_t move_limit, Tally *tally) {
    int corner = tables->stands[lane->stand].corner;
    bool won = tables->squares[lane->waiter >> corner & GRID_CELLS].has_line;
    bool lost = tables->squares[lane->mover >> corner & GRID_CELLS].has_line;
    if (!(won | lost) && lane->ply < move_limit) return false;
    tally->games[lane->ply][(won | lost) * (TALLY_FIRST + (lane->ply + won) % 2)]++;
    return true;
}

void playout_tictactwo(const Playout *playout, int move_limit) {
    CHECK(move_limit >= PLAYOUT_LEAST_LIMIT && move_limit <= GAME_MAX_PLIES);
    Tables *tables = tables_new();
    Rng rng = {playout->seed};
    Lane lanes[LANES] = {0};
    /* Every game that is begun is played out: dropping the unfinished would favour short ones. */
    for (uint64_t begun = 0, finished = 0; finished < playout->games;)
        for (int i = 0; i < LANES; i++) {
            Lane *lane = &lanes[i];
            if (!lane->ply) {
                if (begun == playout->games) continue;
                start_game(playout, tables, lane, i, &rng);
                begun++;
            }
            unsigned choices = play_ply(tables, lane, &rng);
            if (playout->watch) show_ply(playout, lane, i, choices);
            if (!finish_game(tables, lane, move_limit, playout->tally)) continue;
            lane->ply = 0;
            finished++;
        }
    free(tables);
}
