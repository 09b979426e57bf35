/* The rules of every game that Tic-Tac-Two plays, for C and C++.
 *
 *     cc my_bot.c $(pkg-config --cflags --libs tictactwo)
 *
 * Positions and moves are plain values: copy them with `=`, and never free them. Nothing here keeps
 * any state, so any thread may call anything. A position does not know how many moves led to it,
 * and so a match's move limit is the caller's to count. */
#ifndef TICTACTWO_H
#define TICTACTWO_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

enum {
    TTT_MAX_MOVES = 256,     /* legal moves in one position */
    TTT_MOVE_SIZE = 8,       /* a move's text, with its NUL */
    TTT_POSITION_SIZE = 256, /* a position's text, with its NUL */
    TTT_OPEN = -1,           /* the winner of a game that goes on */
};

/* Filled by ttt_read_position. Its bytes may mean something else in another release, so store a
 * position as text. */
typedef union {
    unsigned char opaque[72];
    uint64_t alignment;
} TttPosition;

/* Means the same in every position of its game. It is never 0. */
typedef uint16_t TttMove;

typedef struct {
    const char *code; /* static, and as in the protocol: "occupied" */
    char message[512];
} TttError;

/* The name of each game from 0, and NULL past the last. */
const char *ttt_game_name(int index);

/* Reads the `game` and `position` of a turn. With no text it gives the game's start. The codes of
 * its errors are "unknown_game" and "bad_position". `error` may be NULL, here and below. */
bool ttt_read_position(TttPosition *position, const char *game, const char *text, TttError *error);
/* Returns `text`. */
char *ttt_write_position(const TttPosition *position, char text[TTT_POSITION_SIZE]);

const char *ttt_game(const TttPosition *position);
/* The seat to move, 1 or 2. */
int ttt_seat(const TttPosition *position);
/* The seat that has won, 0 for a draw, or TTT_OPEN. */
int ttt_winner(const TttPosition *position);
bool ttt_equal(const TttPosition *a, const TttPosition *b);
uint64_t ttt_hash(const TttPosition *position);

/* Lists the legal moves, in the order of a turn's `legal`, and returns how many. There are none
 * exactly when the game is over. */
int ttt_legal(const TttPosition *position, TttMove moves[TTT_MAX_MOVES]);
/* Returns the position after a move, which is not checked: it must be one that ttt_legal or
 * ttt_read_move gave for this position. */
TttPosition ttt_play(const TttPosition *position, TttMove move);

/* Reads a move, and fails unless it is legal in the position. The error names the broken rule. */
bool ttt_read_move(const TttPosition *position, const char *text, TttMove *move, TttError *error);
/* `position` may be any of the move's game. Returns `text`. */
char *ttt_write_move(const TttPosition *position, TttMove move, char text[TTT_MOVE_SIZE]);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
