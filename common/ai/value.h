/* Exact values, and verdicts on moves. A value of n means that the side to move wins in n plies, -n
 * that it loses in n, and 0 a draw, with the winner hurrying, the loser delaying and no move limit.
 * A move's value counts the move itself.
 *
 * Every function takes an unfinished position of a solved game, and a table if table_needed(game).
 * They keep no state, so any thread may call them, and none takes over a millisecond or so. */
#pragma once

#include "common/ai/table.h"

typedef struct {
    int count;
    Move moves[GAME_MAX_MOVES]; /* in the order of game->legal */
    int values[GAME_MAX_MOVES];
    int best; /* the position's value */
} MoveValues;

/* Why the game has no exact values, as a sentence; or NULL if it is solved. */
const char *value_objection(const Game *game);

int value_of_position(const Game *game, const Table *table, const Position *position);
/* The move must be legal. */
int value_of_move(const Game *game, const Table *table, const Position *position, Move move);
void value_of_moves(const Game *game, const Table *table, const Position *position,
                    MoveValues *out);

/* What a value comes to when the game is drawn after `plies_left` plies. This is exact: the loser
 * can hold out for just as long as the value says. */
static inline int value_within(int value, int plies_left) {
    return value > plies_left || -value > plies_left ? 0 : value;
}

/* Orders values for the side to move, higher being better: a quick win, a slow win, a draw, a slow
 * loss, a quick loss. */
static inline int value_rank(int value) {
    return value > 0 ? INT16_MAX - value : value < 0 ? INT16_MIN - value : 0;
}

static inline int value_better(int a, int b) { return value_rank(a) >= value_rank(b) ? a : b; }
enum { VALUE_WORST = -1 };

/* A seat's value before a move, from the same seat's value after it. */
static inline int value_add_ply(int value) { return value + (value > 0) - (value < 0); }
/* The value of a move that ended the game. */
static inline int value_of_ending(const Position *before, const Position *after) {
    return !after->result.winner ? 0 : after->result.winner == before->seat ? 1 : -1;
}

/* "wins in 9", "draws" or "loses in 4". Returns `text`. */
enum { VALUE_TEXT_SIZE = 24 };
const char *value_describe(int value, char text[VALUE_TEXT_SIZE]);
/* What may follow that in a sentence. */
static inline const char *value_unit(int value) {
    return !value ? "" : value == 1 || value == -1 ? " ply" : " plies";
}

typedef enum {
    VERDICT_BEST,
    VERDICT_GOOD, /* the same outcome by a worse way */
    VERDICT_THREW_WIN,
    VERDICT_THREW_DRAW,
    VERDICT_COUNT
} Verdict;

typedef struct {
    int seat;
    Move move; /* as played */
    int best;  /* the position's value before the move */
    int value; /* that of the move played */
    Verdict verdict;
    Move better; /* the first best move, or 0 if a best one was played */
} Judgement;

/* The move must be legal. Its values are those within `plies_left`. */
Judgement value_judge(const Game *game, const Table *table, const Position *position, Move played,
                      int plies_left);

/* As in the protocol: "best", "good", "threw_win", "threw_draw". */
const char *verdict_code(Verdict verdict);
static inline bool verdict_keeps_value(Verdict verdict) { return verdict <= VERDICT_GOOD; }
