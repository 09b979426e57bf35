/* The interface that every game stands behind. Positions and moves are small values; the rules do
 * no I/O and allocate nothing. Seats are 1 and 2, and 0 is nobody. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/fault.h"

enum {
    GAME_COUNT = 2,
    GAME_MAX_SIDE = 5,
    GAME_MAX_MOVES = 40, /* legal moves in one position */
    MOVE_TEXT_SIZE = 3,
    POSITION_TEXT_SIZE = 36,
};

/* Meaningful only to the game that made it, but in any of its positions. Never 0. */
typedef uint8_t Move;

/* Cells count from the board's top left, row by row. */
typedef struct {
    uint32_t cells[2]; /* for each seat, a bit for each cell that it holds */
    uint8_t pieces[8]; /* Tic-Tac-Two: the cell of A-D and a-d, plus 1; 0 is in hand */
    uint8_t grid;      /* Tic-Tac-Two: the grid's place, 1-9 */
    uint8_t barred;    /* Tic-Tac-Two: the slide that is not allowed now, or 0 */
    uint8_t seat;      /* whose move it is */
    uint8_t outcome;   /* an Outcome */
} Position;

/* A win has the value of the winner's seat. */
typedef enum { OUTCOME_OPEN, OUTCOME_SEAT_1, OUTCOME_SEAT_2, OUTCOME_BOARD_FULL } Outcome;

/* Why a move is refused. The last three are about the match and come from the server. The numbers
 * are stored: add at the end only. */
typedef enum {
    REFUSAL_NONE,
    REFUSAL_BAD_MOVE,
    REFUSAL_NOT_YOUR_PIECE,
    REFUSAL_TOO_EARLY,
    REFUSAL_OUTSIDE_GRID,
    REFUSAL_OCCUPIED,
    REFUSAL_OFF_BOARD,
    REFUSAL_SLIDE_BACK,
    REFUSAL_NOT_PLAYING,
    REFUSAL_STALE_PLY,
    REFUSAL_NOT_YOUR_TURN,
    REFUSAL_COUNT
} Refusal;

/* A position laid out for drawing. */
typedef struct {
    char rows[GAME_MAX_SIDE][GAME_MAX_SIDE + 1]; /* '.' is an empty cell */
    char hands[2][5];
    uint8_t squares[9]; /* the cell that each digit, from 1, names in a move */
    uint32_t line;      /* a bit for each cell of the winning lines */
    bool may_slide;     /* shifts and slides have begun */
} Picture;

typedef struct {
    const char *name;  /* as in the protocol */
    const char *title; /* as shown to people */
    const char *move_help;
    int side; /* cells along the board's edge */
    bool has_grid;
    int move_limit; /* the default */
    Position start;

    /* Lists the legal moves and returns how many: none exactly when the game is over. */
    int (*legal)(const Position *position, Move moves[GAME_MAX_MOVES]);
    /* Plays a legal move. */
    void (*play)(Position *position, Move move);

    /* Reads a move as typed and judges it for the seat to move. *move is set whenever the text
     * names a move, legal or not, and is 0 otherwise. */
    Refusal (*read_move)(const Position *position, const char *text, Move *move);
    void (*write_move)(Move move, char text[MOVE_TEXT_SIZE]);

    /* Accepts finished positions too; game_read_start does not. */
    bool (*read_position)(const char *text, Position *position, Fault *fault);
    void (*write_position)(const Position *position, char text[POSITION_TEXT_SIZE]);
    void (*picture)(const Position *position, Picture *picture);
} Game;

extern const Game game_tictactwo, game_tictactoe;

/* Every game, the default first. */
extern const Game *const game_list[GAME_COUNT];

/* A game's place in game_list. */
int game_index(const Game *game);

/* By name or title, in any letter case; NULL if there is none. */
const Game *game_find(const char *name);

/* Reads a position from which a game can be played. */
bool game_read_start(const Game *game, const char *text, Position *position, Fault *fault);

static inline int seat_other(int seat) { return 3 - seat; }

const char *refusal_code(Refusal refusal);
/* One sentence that names the broken rule. */
const char *refusal_message(const Game *game, Refusal refusal);
