/* The interface that every game stands behind; docs/adding-a-game.md walks through it. Positions
 * and moves are small values, and the rules do no I/O and allocate nothing. Seats are 1 and 2, and
 * 0 is nobody. */
#pragma once

#include <stdint.h>

#include "common/base/fault.h"
#include "common/rules/scene.h"

enum {
    GAME_MAX_MOVES = 256,  /* legal moves in one position */
    GAME_MAX_PLIES = 1000, /* in one game, whatever its limit */
    POSITION_BYTES = 61,   /* enough for two bits a cell on the largest board */
    POSITION_TEXT_SIZE = 256,
    MOVE_TEXT_SIZE = 8,
};

/* Why a game ended. Only the codes are stored or sent, never these numbers. */
typedef enum {
    REASON_NONE, /* it goes on */
    REASON_MOVE_LIMIT,
    REASON_AGREED,
    REASON_RESIGNED,
    REASON_TIMEOUT,
    REASON_ABANDONED,
    REASON_ABSENT,  /* never came to a tournament game */
    REASON_ILLEGAL, /* too many refused moves in one turn */
    REASON_ABORTED, /* stopped, called off or left by both: counts for nobody */
    REASON_OF_GAME, /* the first of the game's own `endings`; the others follow */
} Reason;

typedef struct {
    uint8_t winner; /* 0 for none */
    uint8_t reason; /* a Reason */
} Result;

/* Equal positions have equal bytes, so they can be compared and hashed as memory. */
typedef struct {
    _Alignas(8) uint8_t bytes[POSITION_BYTES]; /* the game's own: see POSITION_STRUCT */
    uint8_t seat;                              /* to move, which may be the one that just moved */
    Result result;                             /* by the game's rules alone */
} Position;

/* Declares a struct that a game lays over a position's bytes. */
#define POSITION_STRUCT struct __attribute__((may_alias))

/* Meaningful only to the game that made it, but in any of its positions. Never 0. */
typedef uint16_t Move;

typedef struct {
    const char *code;   /* as in the protocol: "line" */
    const char *phrase; /* follows "wins with" or "A draw:" */
    const char *drawn;  /* for an ending that may be either: follows "A draw:" in its place */
} Ending;

/* One rule for a beginner, shown as a move being played. */
typedef struct {
    const char *title, *text;
    const char *position, *move;
} Lesson;

typedef struct {
    const char *name;      /* as in the protocol */
    const char *title;     /* as shown to people */
    const char *rules;     /* for someone who types moves: whole lines of at most 78 characters */
    const Lesson *lessons; /* for someone who touches the board; ends with {0} */
    const Ending *endings; /* ends with {0} */
    const char *start;     /* as position text */
    int move_limit;        /* the default; 0 for a game that always ends */

    /* Lists the legal moves and returns how many: none exactly when the game is over. */
    int (*legal)(const Position *position, Move moves[GAME_MAX_MOVES]);
    /* Plays a legal move, and sets the position's seat and result. */
    void (*play)(Position *position, Move move);

    /* Reads a move as typed, and judges it for the seat to move. Returns NULL if it is legal, and
     * otherwise a REFUSE. *move is set whenever the text names a move, legal or not, and is 0
     * otherwise. */
    const char *(*read_move)(const Position *position, const char *text, Move *move, Fault *why);
    /* The writers return the end of the text, where they have put its NUL. Neither text may hold
     * a quote, a backslash or anything but printable ASCII. */
    char *(*write_move)(Move move, char text[MOVE_TEXT_SIZE]);
    /* Fills a position that is all zeros. Accepts finished ones too. */
    bool (*read_position)(const char *text, Position *position, Fault *fault);
    char *(*write_position)(const Position *position, char text[POSITION_TEXT_SIZE]);

    /* Begins with scene_begin. `last` is the move that led here, or 0. */
    void (*scene)(const Position *position, Move last, Scene *scene);
} Game;

/* For read_move: says in a sentence what was tried and which rule it breaks, and yields the code.
 */
#define REFUSE(why, code, ...) (fault_format(why, __VA_ARGS__), code)
#define REFUSAL_BAD_MOVE "bad_move" /* the text names no move; every game has this one */

static inline int seat_other(int seat) { return 3 - seat; }

Position game_start(const Game *game);
bool game_read_position(const Game *game, const char *text, Position *position, Fault *fault);
/* The same for a position from which a game can be played. */
bool game_read_start(const Game *game, const char *text, Position *position, Fault *fault);

/* NULL unless the reason is one of the game's own. */
const Ending *game_ending(const Game *game, Reason reason);
static inline const char *ending_phrase(const Ending *ending, int winner) {
    return !winner && ending->drawn ? ending->drawn : ending->phrase;
}
/* `game` may be NULL for a reason that is not its own. */
const char *reason_code(const Game *game, Reason reason);
/* REASON_NONE for an unknown code. */
Reason reason_find(const Game *game, const char *code);

/* A game with no winner is not always a draw: it may have been aborted, or forfeited by both. */
static inline bool result_is_draw(Result result) {
    return !result.winner && (result.reason >= REASON_OF_GAME ||
                              result.reason == REASON_MOVE_LIMIT || result.reason == REASON_AGREED);
}
