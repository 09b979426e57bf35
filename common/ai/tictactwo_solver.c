/* Round n finds the positions that are won or lost in n plies. Each one that is decided posts a
 * note, and the next round takes back every move that leads to it: a move to a lost position wins,
 * and a position whose moves all lead to won ones is lost. What is never decided is a draw.
 *
 * Taking a move back leaves the other side's pieces alone, so all that a note touches is in one row
 * of the table. Notes are sorted by that row: it stays in cache, and threads need no locks.
 *
 * The barred slide is the one back to where the grid came from, so a note names the origins that it
 * holds for. A position posts at most two: one for its best result, and one for the next best,
 * which is what remains when the best move is the barred one. The original rules bar nothing, so
 * there a position posts one note, and a slide is counted like any other move. */
#include "common/ai/tictactwo_solver.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "common/ai/pages.h"
#include "common/ai/parallel.h"
#include "common/ai/tictactwo_bits.h"
#include "common/ai/tictactwo_layout.h"
#include "common/games/lines.h"

/* Queues of notes */

enum { SHEET_NOTES = 253, SLAB_BYTES = 4 << 20 };

typedef struct Sheet {
    struct Sheet *next;
    uint32_t count, notes[SHEET_NOTES];
} Sheet;

typedef struct {
    Sheet *sheets; /* the newest first */
    uint32_t *next, *end;
} Queue;

/* One thread's notes, by row. It posts those of the next round while any thread reads those of
 * this one. */
typedef struct {
    Queue posted[LAYOUT_MAX_ROWS];
    Sheet *readable[LAYOUT_MAX_ROWS];
    Sheet *spare, *slabs;
    bool failed; /* memory ran out, and notes were lost */
} Queues;

/* Takes over a sheet that has been read, from any thread, and returns the one after it. */
static Sheet *recycle(Queues *queues, Sheet *sheet) {
    Sheet *next = sheet->next;
    sheet->next = queues->spare;
    queues->spare = sheet;
    return next;
}

/* A slab's first sheet only chains it to the others. */
static bool add_slab(Queues *queues) {
    Sheet *slab = queues->failed ? NULL : pages_new(SLAB_BYTES);
    queues->failed = !slab;
    if (!slab) return false;
    slab->next = queues->slabs;
    queues->slabs = slab;
    for (size_t i = 1; i < SLAB_BYTES / sizeof *slab; i++) recycle(queues, &slab[i]);
    return true;
}

static bool add_sheet(Queues *queues, Queue *queue) {
    if (!queues->spare && !add_slab(queues)) return false;
    Sheet *sheet = queues->spare;
    queues->spare = sheet->next;
    sheet->next = queue->sheets;
    sheet->count = SHEET_NOTES;
    *queue = (Queue){sheet, sheet->notes, sheet->notes + SHEET_NOTES};
    return true;
}

HOT void post(Queues *queues, int row, uint32_t note) {
    Queue *queue = &queues->posted[row];
    if (queue->next != queue->end || add_sheet(queues, queue)) *queue->next++ = note;
}

/* Between rounds: what was posted becomes readable. Returns whether there was anything. */
static bool turn_over(Queues *queues) {
    bool any = false;
    for (int row = 0; row < LAYOUT_MAX_ROWS; row++) {
        Queue *queue = &queues->posted[row];
        if (queue->sheets) queue->sheets->count = (uint32_t)(queue->next - queue->sheets->notes);
        any |= queue->sheets != NULL;
        queues->readable[row] = queue->sheets;
        *queue = (Queue){0};
    }
    return any;
}

static void free_queues(Queues *queues) {
    while (queues->slabs) {
        Sheet *slab = queues->slabs;
        queues->slabs = slab->next;
        pages_free(slab, SLAB_BYTES);
    }
}

/* Rounds */

/* What is known of a position so far. */
typedef uint16_t State;
enum {
    OPEN_PIECE_MOVES = 31, /* how many placements and shifts are not known to lose; at most 24 */
    WON_UNBARRED = 32,
    WON_ALWAYS = 64, /* whichever slide is barred */
    OPEN_SLIDES = 7, /* from this bit up: the places to which a slide is not known to lose */
    FINISHED = OPEN_PIECE_MOVES | WON_UNBARRED | WON_ALWAYS, /* a count that never runs out */
    /* By the original rules a state is just how many moves are not known to lose, or FINISHED. */
    ORIGINAL_MOST_MOVES = 44,
};
_Static_assert(FINISHED > 2 * ORIGINAL_MOST_MOVES, "a finished state must never look like a count");

/* A note's fields, by their lowest bit: the places that the grid may have come from (its own stands
 * for a placement or shift), whether the mover wins, the grid, and the waiting side's set. */
enum { NOTE_WON = 9, NOTE_GRID = 10, NOTE_SET = 14, ANYWHERE = 0777 };

enum {
    MAX_THREADS = 16, /* each has its own queues, and memory is the limit by then */
    /* These two were measured, and only the progress bar depends on them. */
    NOTES_PER_PERCENT = 1210000,
    ORIGINAL_NOTES_PER_PERCENT = 960000,
    SQUARES_LINE = 16,
};

typedef struct {
    const Layout *layout;
    const Solving *solving;
    bool original;
    int8_t *values;
    State *states;
    Queues *queues; /* by thread */
    int threads, round;
    atomic_int next_row, notes_read;
    atomic_bool cancelled;
    uint8_t squares[512]; /* how many, plus SQUARES_LINE if three are in a row */
    uint16_t place_images[SYMMETRIES][512];
} Solver;

/* One thread's view of the row that it works on. The mover's cells are the row's free cells. */
typedef struct {
    const Solver *solver;
    const Layout *layout;
    LayoutRow row;
    Queues *queues;
    State *states;
    int8_t *values;
    int round;
    uint32_t inside[LAYOUT_GRIDS], anywhere;
} Work;

/* Posts to the row of the mover, who waited a ply before. A symmetric set maps to its row in
 * several ways, and `distinct` leaves exactly one note for each entry there. */
HOT void announce(const Work *work, uint32_t mover, int grid, unsigned origins, bool won) {
    const Layout *layout = work->layout;
    const LayoutSet *set = &layout->sets[layout_rank(layout, layout_spread(&work->row, mover))];
    for (unsigned ways = set->to_row & work->row.distinct; ways; ways &= ways - 1) {
        int symmetry = __builtin_ctz(ways);
        post(work->queues, set->row,
             work->solver->place_images[symmetry][origins] | won << NOTE_WON |
                 layout->grid_images[symmetry][grid] << NOTE_GRID |
                 work->row.images[symmetry] << NOTE_SET);
    }
}

/* `slide` is the bit of the place that the move slides to, or 0 for a placement or shift. */
HOT void move_wins(const Work *work, uint32_t mover, unsigned rank, int grid, unsigned slide) {
    unsigned entry = rank * LAYOUT_GRIDS + grid;
    State state = work->states[entry];
    if (state & WON_ALWAYS) return;
    if (state & WON_UNBARRED) {
        work->states[entry] = state | WON_ALWAYS;
        announce(work, mover, grid, ANYWHERE ^ 1u << grid, true);
    } else {
        work->states[entry] = state | WON_UNBARRED | (slide ? 0 : WON_ALWAYS);
        work->values[entry] = (int8_t)work->round;
        announce(work, mover, grid, ANYWHERE ^ slide, true);
    }
}

HOT void move_loses(const Work *work, uint32_t mover, unsigned rank, int grid, unsigned slide) {
    unsigned entry = rank * LAYOUT_GRIDS + grid;
    unsigned before = work->states[entry];
    unsigned state = slide ? before & ~(slide << OPEN_SLIDES) : before - 1;
    work->states[entry] = (State)state;
    unsigned open = state >> OPEN_SLIDES;
    if ((state & OPEN_PIECE_MOVES) | (open & (open - 1)) | (state == before)) return;
    if (!open) work->values[entry] = (int8_t)-work->round;
    announce(work, mover, grid, open ? open : ANYWHERE ^ slide, false);
}

HOT void take_back_original(const Work *work, bool won, uint32_t mover, unsigned rank, int grid) {
    unsigned entry = rank * LAYOUT_GRIDS + grid;
    if (won ? --work->states[entry] > 0 : work->states[entry] > ORIGINAL_MOST_MOVES) return;
    work->states[entry] = FINISHED;
    work->values[entry] = (int8_t)(won ? -work->round : work->round);
    announce(work, mover, grid, ANYWHERE, !won);
}

HOT void take_back(const Work *work, bool original, bool won, uint32_t mover, unsigned rank,
                   int grid, unsigned slide) {
    if (original)
        take_back_original(work, won, mover, rank, grid);
    else if (won)
        move_loses(work, mover, rank, grid, slide);
    else
        move_wins(work, mover, rank, grid, slide);
}

HOT void read_note(const Work *work, uint32_t note, bool original, bool won) {
    const Layout *layout = work->layout;
    uint32_t mover = layout_squeeze(&work->row, layout->sets[note >> NOTE_SET].cells);
    int grid = note >> NOTE_GRID & 15;
    bool mobile = bits_several(mover) && bits_several(work->row.cells);
    unsigned rank = layout_rank(layout, mover), here = 1u << grid;
    for (unsigned from = mobile ? note & bits_neighbours(grid) : 0; from; from &= from - 1)
        take_back(work, original, won, mover, rank, __builtin_ctz(from), here);
    if (!(note & here)) return;
    uint32_t empty = mobile ? (original ? work->anywhere : work->inside[grid]) & ~mover : 0;
    for (uint32_t pieces = mover & work->inside[grid]; pieces; pieces &= pieces - 1) {
        uint32_t others = mover ^ (pieces & -pieces);
        take_back(work, original, won, others, layout_rank(layout, others), grid, 0);
        for (uint32_t from = empty; from; from &= from - 1) {
            uint32_t earlier = others | (from & -from);
            take_back(work, original, won, earlier, layout_rank(layout, earlier), grid, 0);
        }
    }
}

HOT int read_sheet(const Work *work, const Sheet *sheet, bool original) {
    for (uint32_t i = 0; i < sheet->count; i++) {
        if (sheet->notes[i] >> NOTE_WON & 1)
            read_note(work, sheet->notes[i], original, true);
        else
            read_note(work, sheet->notes[i], original, false);
    }
    return (int)sheet->count;
}

static int read_row(const Work *work, int row) {
    int notes = 0;
    for (int thread = 0; thread < work->solver->threads; thread++)
        for (Sheet *sheet = work->solver->queues[thread].readable[row]; sheet;
             sheet = recycle(work->queues, sheet))
            notes += work->solver->original ? read_sheet(work, sheet, true)
                                            : read_sheet(work, sheet, false);
    return notes;
}

/* Round 0: counts every position's moves, and announces the finished ones. */
static void start_row(const Work *work) {
    const uint8_t *squares = work->solver->squares;
    bool original = work->solver->original;
    int theirs[LAYOUT_GRIDS];
    for (int grid = 0; grid < LAYOUT_GRIDS; grid++)
        theirs[grid] = squares[bits_squares(work->row.cells, bits_corner(grid))];
    for (unsigned rank = 0; rank < work->row.sets; rank++) {
        uint32_t mover = work->layout->sets[rank].cells, cells = layout_spread(&work->row, mover);
        bool mobile = bits_several(mover) && bits_several(work->row.cells);
        int placed = __builtin_popcount(mover);
        bool in_hand = placed < LAYOUT_PIECES;
        State *states = &work->states[rank * LAYOUT_GRIDS];
#pragma GCC unroll 9
        for (int grid = 0; grid < LAYOUT_GRIDS; grid++) {
            int mine = squares[bits_squares(cells, bits_corner(grid))];
            int empty = 9 - mine - theirs[grid];
            if (!mobile)
                states[grid] = in_hand * empty;
            else if (original)
                states[grid] =
                    (placed + in_hand) * empty + __builtin_popcount(bits_neighbours(grid));
            else
                states[grid] = (mine + in_hand) * empty | bits_neighbours(grid) << OPEN_SLIDES;
            if ((mine | theirs[grid]) < SQUARES_LINE) continue;
            states[grid] = FINISHED;
            if (original && mine & theirs[grid] & SQUARES_LINE) continue; /* a draw */
            announce(work, mover, grid, ANYWHERE, theirs[grid] < SQUARES_LINE);
        }
    }
}

static void work_on_rows(void *context, int thread) {
    Solver *solver = context;
    const Layout *layout = solver->layout;
    for (int row; !solver->cancelled && (row = solver->next_row++) < layout->row_count;) {
        Work work = {.solver = solver,
                     .layout = layout,
                     .row = layout->rows[row],
                     .queues = &solver->queues[thread],
                     .states = solver->states + layout->rows[row].start,
                     .values = solver->values + layout->rows[row].start,
                     .round = solver->round};
        work.anywhere = (1u << (LAYOUT_CELLS - __builtin_popcount(work.row.cells))) - 1;
        for (int grid = 0; grid < LAYOUT_GRIDS; grid++)
            work.inside[grid] =
                layout_squeeze(&work.row, bits_cells(0777, bits_corner(grid)) & ~work.row.cells);
        if (solver->round)
            solver->notes_read += read_row(&work, row);
        else
            start_row(&work);
    }
}

static void report(void *context) {
    Solver *solver = context;
    const Solving *solving = solver->solving;
    int percent =
        solver->notes_read / (solver->original ? ORIGINAL_NOTES_PER_PERCENT : NOTES_PER_PERCENT);
    if (solving->progress && !solver->cancelled &&
        !solving->progress(solving->context, percent < 99 ? percent : 99))
        solver->cancelled = true;
}

/* Returns false if memory ran out. */
static bool run_rounds(Solver *solver) {
    Parallel job = {solver->threads, solver->solving->background, work_on_rows, report, solver};
    for (bool more = true; more && !solver->cancelled; solver->round++) {
        CHECK(solver->round < INT8_MAX);
        report(solver);
        solver->next_row = 0;
        parallel_run(&job);
        more = false;
        for (int thread = 0; thread < solver->threads; thread++) {
            if (solver->queues[thread].failed) return false;
            more |= turn_over(&solver->queues[thread]);
        }
    }
    return true;
}

static bool solve(TableData table, const Solving *solving, bool original) {
    const Layout *layout = table.index;
    int threads = solving->threads ? solving->threads : parallel_cores();
    Solver solver = {.layout = layout,
                     .solving = solving,
                     .original = original,
                     .values = table.values,
                     .threads = threads < MAX_THREADS ? threads : MAX_THREADS};
    for (unsigned bits = 0; bits < 512; bits++) {
        solver.squares[bits] = __builtin_popcount(bits) + (lines_complete(bits) ? SQUARES_LINE : 0);
        for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++)
            solver.place_images[symmetry][bits] = symmetry_apply(symmetry, 3, bits);
    }
    solver.states = pages_new(layout->entries * sizeof(State));
    solver.queues = mem_alloc(solver.threads * sizeof(Queues));
    bool fitted = solver.states && run_rounds(&solver);
    for (int thread = 0; thread < solver.threads; thread++) free_queues(&solver.queues[thread]);
    free(solver.queues);
    pages_free(solver.states, layout->entries * sizeof(State));
    return fitted && !solver.cancelled;
}

bool tictactwo_solve(TableData table, const Solving *solving) {
    return solve(table, solving, false);
}

bool tictactwo_solve_original(TableData table, const Solving *solving) {
    return solve(table, solving, true);
}
