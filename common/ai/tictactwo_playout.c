/* A ply picks its move by number, with tables and no branch, instead of listing the legal ones.
 * Each of its steps waits for the one before, so a step is done for several games in a row, which
 * the processor can overlap. */
#include "common/ai/tictactwo_playout.h"

#include <stdlib.h>

#include "common/ai/tictactwo_bits.h"
#include "common/base/rng.h"
#include "common/games/lines.h"

enum { LANES = 16, PIECES = 4, MIDDLE = 4, MAX_MOVES = 40, GRID_CELLS = 0x1ce7 };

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
    } picks[10][MAX_MOVES]; /* by the number of empty squares and that of the move */
} Tables;

typedef struct {
    uint32_t cells[2];
    uint8_t hands[2], number;
    uint16_t ply;
    const Stand *stand;
    const Squares *mine, *empty;
    uint32_t piece_moves, move;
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
        for (int move = 0; move < MAX_MOVES; move++) {
            tables->picks[empty][move].piece = move / empty < PIECES ? move / empty : PIECES;
            tables->picks[empty][move].square = move % empty;
        }
    return tables;
}

static const Squares *in_grid(const Tables *tables, const Lane *lane, uint32_t cells) {
    return &tables->squares[cells >> lane->stand->corner & GRID_CELLS];
}

static const Squares *empty_squares(const Tables *tables, const Lane *lane) {
    return in_grid(tables, lane, ~(lane->cells[0] | lane->cells[1]));
}

static void show_ply(const Playout *playout, const Tables *tables, const Lane *lane, int choices) {
    PlayoutStep step = {lane->number, lane->ply - 1, choices,
                        (int)(lane->stand - tables->stands) / 9 + 1};
    for (int cell = 0; cell < 25; cell++)
        step.seats[cell] = (lane->cells[0] >> cell & 1) + 2 * (lane->cells[1] >> cell & 1);
    playout->watch(playout->context, &step);
}

/* The first four plies are placements, and cannot win. */
static inline void start_game(const Playout *playout, const Tables *tables, Lane *lane, Rng *rng) {
    *lane = (Lane){.hands = {PIECES, PIECES},
                   .number = lane->number,
                   .stand = &tables->stands[9 * MIDDLE + MIDDLE]};
    for (int ply = 0; ply < 4; ply++) {
        const Squares *empty = empty_squares(tables, lane);
        int choices = lane->hands[ply % 2]-- * empty->count;
        lane->cells[ply % 2] |= empty->nth[rng_below(rng, 9 - ply)] << lane->stand->corner;
        lane->ply++;
        if (playout->watch) show_ply(playout, tables, lane, choices);
    }
    lane->mine = in_grid(tables, lane, lane->cells[0]);
}

/* Moves are numbered: shifts, then placements, then slides. */
static void choose_move(const Tables *tables, Lane *lane, Rng *rng) {
    lane->empty = empty_squares(tables, lane);
    lane->piece_moves = (lane->mine->count + lane->hands[lane->ply % 2]) * lane->empty->count;
    lane->move = rng_below(rng, lane->piece_moves + lane->stand->slide_count);
}

static void play_move(const Playout *playout, const Tables *tables, Lane *lane) {
    const Stand *stand = lane->stand;
    uint32_t moves_piece = -(uint32_t)(lane->move < lane->piece_moves); /* all ones, or 0 */
    uint32_t from = lane->mine->nth[tables->picks[lane->empty->count][lane->move].piece];
    uint32_t to = lane->empty->nth[tables->picks[lane->empty->count][lane->move].square];
    uint32_t slid = stand->slides[(lane->move - lane->piece_moves) % 8];
    int side = lane->ply++ % 2;
    lane->cells[side] ^= (from | to) << stand->corner & moves_piece;
    lane->hands[side] -= moves_piece & !from;
    lane->stand = &tables->stands[(stand->unbarred & moves_piece) | (slid & ~moves_piece)];
    if (playout->watch) show_ply(playout, tables, lane, lane->piece_moves + stand->slide_count);
}

/* Counts the game if it is over. */
static bool finish_game(const Tables *tables, Lane *lane, int move_limit, Tally *tally) {
    lane->mine = in_grid(tables, lane, lane->cells[lane->ply % 2]);
    bool won = in_grid(tables, lane, lane->cells[1 - lane->ply % 2])->has_line;
    bool decided = won | lane->mine->has_line;
    if (!decided && lane->ply < move_limit) return false;
    tally->games[lane->ply][decided * (TALLY_FIRST + (lane->ply + won) % 2)]++;
    return true;
}

void tictactwo_playout(const Playout *playout) {
    int move_limit = playout->move_limit;
    CHECK(move_limit >= PLAYOUT_LEAST_LIMIT && move_limit <= GAME_MAX_PLIES);
    Tables *tables = tables_new();
    Rng rng = {playout->seed};
    Lane lanes[LANES];
    uint64_t unplayed = playout->games;
    int busy = 0;
    for (; busy < LANES && unplayed; busy++, unplayed--) {
        lanes[busy].number = busy;
        start_game(playout, tables, &lanes[busy], &rng);
    }
    /* Every game that is begun is played out: dropping the unfinished would favour short ones. */
    while (busy) {
        for (int i = 0; i < busy; i++) choose_move(tables, &lanes[i], &rng);
        for (int i = 0; i < busy; i++) play_move(playout, tables, &lanes[i]);
        for (int i = busy - 1; i >= 0; i--) {
            if (!finish_game(tables, &lanes[i], move_limit, playout->tally)) continue;
            if (!unplayed) {
                lanes[i] = lanes[--busy];
                continue;
            }
            start_game(playout, tables, &lanes[i], &rng);
            unplayed--;
        }
    }
    free(tables);
}
