#include "common/ai/value.h"

#include <pthread.h>
#include <stdio.h>

enum { NO_MOVE = -1 }; /* no real move is worse than losing at once */

static int better_of(int a, int b) { return value_rank(a) >= value_rank(b) ? a : b; }

/* The value of a move, from that of the unfinished position that it leads to. */
static int step_back(int value) { return value > 0 ? -value - 1 : value < 0 ? 1 - value : 0; }

/* The value of the move that ended the game. */
static int last_move_value(const Position *after) {
    if (after->outcome == OUTCOME_BOARD_FULL) return 0;
    return after->outcome == after->seat ? -1 : 1;
}

static Position after_move(const Game *game, const Position *position, Move move) {
    Position after = *position;
    game->play(&after, move);
    return after;
}

/* Tic-tac-toe is solved in memory on first use, and only read after that. */

static struct {
    pthread_once_t once;
    int8_t values[512][512];
    bool known[512][512];
} tictactoe = {PTHREAD_ONCE_INIT};

static int solve_tictactoe_from(const Position *position) {
    int8_t *value = &tictactoe.values[position->cells[0]][position->cells[1]];
    bool *known = &tictactoe.known[position->cells[0]][position->cells[1]];
    if (*known) return *value;
    Move moves[GAME_MAX_MOVES];
    int best = NO_MOVE;
    for (int i = game_tictactoe.legal(position, moves); i--;) {
        Position after = after_move(&game_tictactoe, position, moves[i]);
        best = better_of(best, after.outcome ? last_move_value(&after)
                                             : step_back(solve_tictactoe_from(&after)));
    }
    *known = true;
    return *value = (int8_t)best;
}

static void solve_tictactoe(void) { solve_tictactoe_from(&game_tictactoe.start); }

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
    const Table *table;
    Stop stops[2][9];
} Slides;

static Stop *stop_at(Slides *slides, int seat, int grid) {
    return &slides->stops[seat - 1][grid - 1];
}

static void visit(Slides *slides, Position position) {
    Stop *stop = stop_at(slides, position.seat, position.grid);
    if (stop->visited) return;
    *stop = (Stop){.visited = true, .floor = NO_MOVE};
    position.barred = 0;
    int ceiling = table_value(slides->table, &position);
    Move moves[GAME_MAX_MOVES];
    int count = game_tictactwo.legal(&position, moves);
    /* Slides come last, so they are not followed if another move is as good as any. */
    for (int i = 0; i < count && stop->floor != ceiling; i++) {
        Position after = after_move(&game_tictactwo, &position, moves[i]);
        int value = after.outcome ? last_move_value(&after) : 0;
        if (after.barred) {
            stop->slides[stop->slide_count].grid = after.grid;
            stop->slides[stop->slide_count++].value = value;
            if (!after.outcome) visit(slides, after);
        } else {
            if (!after.outcome) value = step_back(table_value(slides->table, &after));
            stop->floor = better_of(stop->floor, value);
        }
    }
}

static int best_from(const Stop *stop, int barred_grid) {
    int best = stop->floor;
    for (int i = 0; i < stop->slide_count; i++)
        if (stop->slides[i].grid != barred_grid) best = better_of(best, stop->slides[i].value);
    return best;
}

/* Slides start as draws and are revalued until nothing changes, so endless sliding stays a draw. */
static bool revalue(Slides *slides, int seat, int grid) {
    Stop *stop = stop_at(slides, seat, grid);
    bool changed = false;
    for (int i = 0; i < stop->slide_count; i++) {
        const Stop *next = stop_at(slides, seat_other(seat), stop->slides[i].grid);
        if (!next->visited) continue; /* the slide ends the game */
        int value = step_back(best_from(next, grid));
        changed |= value != stop->slides[i].value;
        stop->slides[i].value = value;
    }
    return changed;
}

static int value_with_bar(const Table *table, const Position *position) {
    Slides slides = {table};
    visit(&slides, *position);
    const Stop *here = stop_at(&slides, position->seat, position->grid);
    for (bool changed = here->slide_count; changed;) {
        changed = false;
        for (int i = 0; i < 18; i++) changed |= revalue(&slides, 1 + i / 9, 1 + i % 9);
    }
    return best_from(here, position->grid + position->barred - 5);
}

int value_of_position(const Game *game, const Table *table, const Position *position) {
    CHECK(!position->outcome && (table || !table_needed(game)));
    if (table_needed(game))
        return position->barred ? value_with_bar(table, position) : table_value(table, position);
    CHECK(game == &game_tictactoe);
    pthread_once(&tictactoe.once, solve_tictactoe);
    return tictactoe.values[position->cells[0]][position->cells[1]];
}

int value_of_move(const Game *game, const Table *table, const Position *position, Move move) {
    Position after = after_move(game, position, move);
    if (after.outcome) return last_move_value(&after);
    return step_back(value_of_position(game, table, &after));
}

void value_of_moves(const Game *game, const Table *table, const Position *position,
                    MoveValues *out) {
    out->count = game->legal(position, out->moves);
    out->best = NO_MOVE;
    for (int i = 0; i < out->count; i++) {
        out->values[i] = value_of_move(game, table, position, out->moves[i]);
        out->best = better_of(out->best, out->values[i]);
    }
}

const char *value_describe(int value, char text[VALUE_TEXT_SIZE]) {
    if (value)
        snprintf(text, VALUE_TEXT_SIZE, "%s in %d", value > 0 ? "wins" : "loses",
                 value > 0 ? value : -value);
    else
        snprintf(text, VALUE_TEXT_SIZE, "draws");
    return text;
}

static Verdict verdict_of(int best, int value) {
    if (value == best) return VERDICT_BEST;
    if (best > 0 && value <= 0) return VERDICT_THREW_WIN;
    return best == 0 ? VERDICT_THREW_DRAW : VERDICT_GOOD;
}

Judgement value_judge(const Game *game, const Table *table, const Position *position, Move played) {
    Judgement judgement = {.best = value_of_position(game, table, position),
                           .value = value_of_move(game, table, position, played)};
    judgement.verdict = verdict_of(judgement.best, judgement.value);
    Move moves[GAME_MAX_MOVES];
    int count = judgement.verdict == VERDICT_BEST ? 0 : game->legal(position, moves);
    for (int i = 0; i < count && !judgement.better; i++)
        if (value_of_move(game, table, position, moves[i]) == judgement.best)
            judgement.better = moves[i];
    return judgement;
}

const char *verdict_code(Verdict verdict) {
    static const char *const codes[VERDICT_COUNT] = {"best", "good", "threw_win", "threw_draw"};
    return codes[verdict];
}
