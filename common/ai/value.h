/* Exact values, and estimates. A value of n means that the side to move wins in n plies, -n that it
 * loses in n, and 0 a draw, with the winner hurrying, the loser delaying and no move limit. A
 * move's value counts the move itself. */
#pragma once

#include "common/ai/table.h"

typedef struct {
    int count;
    Move moves[GAME_MAX_MOVES]; /* in the order of game->legal */
    int values[GAME_MAX_MOVES];
    int best; /* the position's value */
} MoveValues;

static inline bool value_can_look_up(const Game *game, const Table *table) {
    return game_is_solved(game) && (table || !table_needed(game));
}

/* These need value_can_look_up and an unfinished position. They keep no state, so any thread may
 * call them, and none takes over a millisecond or so. */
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

/* What is known of a position or a move, for the seat that moves. */
typedef struct {
    bool proved;
    int value;       /* 0 unless it is proved */
    double estimate; /* the expected score: 1, 0.5 or 0 if it is proved */
} Outlook;

static inline Outlook outlook_proved(int value) {
    return (Outlook){true, value, value > 0 ? 1 : value < 0 ? 0 : 0.5};
}
/* Rounds a score to thousandths, and keeps it short of the certainty of 0 or 1. */
Outlook outlook_estimated(double score);
/* As value_describe if it is proved, and otherwise "about 62%". Returns `text`. */
const char *outlook_describe(Outlook outlook, char text[VALUE_TEXT_SIZE]);
