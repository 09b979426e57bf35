/* A bot's unfinished games, and how it moves in them. Each turn is answered once, by a built-in
 * level or by the copy of a command that has its game; the answer is sent again if the server asks
 * again; and a game in which the command fails is resigned. The holder calls seats_close, and keeps
 * the struct until the loop has run out. */
#pragma once

#include "client/bot/runner.h"
#include "client/link/link.h"
#include "common/ai/level.h"
#include "common/ai/tables.h"
#include "common/base/list.h"
#include "common/base/map.h"

enum { BOT_MAX_JOBS = 64 };

/* Where the moves come from. */
typedef struct {
    BotCommand *command; /* NULL: play at `level` */
    int64_t jobs;        /* copies of the command */
    int64_t move_ms;     /* that the command may take */
    Level level;
    Tables *tables; /* until a table is ready, `perfect` plays as `hard` does */
} BotPlayer;

typedef struct Seats Seats;

typedef struct {
    Seats *seats;
    Runner runner;
    List queue; /* of the seats whose turns wait for it */
    int games;
} BotJob;

typedef struct {
    ListLink in_all, in_queue;
    BotJob *job; /* has had this match since its first turn; or NULL */
    char room[CODE_SIZE];
    int64_t match;
    bool playing;   /* or else waiting for an opponent */
    bool confirmed; /* the server has spoken of it on this connection */
    bool in_tournament;
    uint64_t call_off_ms; /* on the loop's clock, while the opponent's first move is due; or 0 */
    Match turn;           /* the latest one; {0} before the first */
    enum { SEAT_THINKING, SEAT_MOVED, SEAT_RESIGNED } progress;
    Move move;
    char why[LIMIT_WHY_BYTES + 1]; /* it resigned */
} BotSeat;

struct Seats {
    /* Set by the holder: the link before the first turn, and the rest before seats_open */
    const BotPlayer *player;
    uv_loop_t *loop;
    Output *errors;
    /* A copy has nothing more to do; or, with a `failure`, the command cannot be started. */
    void (*on_change)(Seats *seats, const char *failure);
    Link *link;

    List all;
    Map by_room;
    size_t playing;
    Rng rng;
    BotJob jobs[BOT_MAX_JOBS];
};

/* Starts every copy of the command. */
void seats_open(Seats *seats);
void seats_close(Seats *seats);

/* Finds or adds the room's seat, and notes which match it has. */
BotSeat *seats_enter(Seats *seats, const char *room, int64_t match, bool playing);
void seats_remove(Seats *seats, BotSeat *seat);

/* Takes a `turn` that is ours. */
void seats_take_turn(Seats *seats, const Json *turn);
/* `fault` goes after "the command ". */
void seats_resign(Seats *seats, BotSeat *seat, const char *fault);
/* Takes the final `state` of a game in which the bot had that seat, before it is removed. */
void seats_take_result(Seats *seats, const Json *state, int seat_number);

/* Whether the command is loading, or still owes an answer, even in a game that is over. */
bool seats_are_busy(const Seats *seats);
bool seats_are_loading(const Seats *seats);
