/* How a game ended. */
#pragma once

#include "common/rules/game.h"

enum { GAME_MAX_PLIES = 1000 }; /* the highest move limit */

/* The numbers are stored: add at the end only. */
typedef enum {
    REASON_NONE, /* the game goes on */
    REASON_LINE,
    REASON_BOARD_FULL,
    REASON_MOVE_LIMIT,
    REASON_AGREED,
    REASON_RESIGNED,
    REASON_TIMEOUT,
    REASON_ABANDONED,
    REASON_ABSENT,  /* never came to a tournament game */
    REASON_ILLEGAL, /* too many refused moves in one turn of a tournament game */
    REASON_ABORTED, /* stopped by the host: counts for nobody */
    REASON_COUNT
} Reason;

typedef struct {
    uint8_t winner; /* 0 for a draw */
    uint8_t reason; /* a Reason */
} Result;

/* What the rules say of a position reached after `ply` plies. */
Result result_of(const Position *position, int ply, int move_limit);

const char *reason_code(Reason reason);
/* REASON_NONE for an unknown code. */
Reason reason_find(const char *code);
