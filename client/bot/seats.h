/* A bot's unfinished games: it gets each turn answered once, sends the answer again if the server
 * asks again, and resigns a game in which its command fails. The holder calls seats_clear. */
#pragma once

#include "client/bot/mind.h"
#include "client/link/link.h"
#include "common/base/map.h"

typedef struct {
    ListLink link;
    char room[CODE_SIZE];
    int64_t match;
    bool playing;   /* or else waiting for an opponent */
    bool confirmed; /* the server has spoken of it on this connection */
    int ply;        /* of the latest turn, or -1 */
    enum { SEAT_THINKING, SEAT_MOVED, SEAT_RESIGNED } progress;
    char move[MOVE_TEXT_SIZE];
    char why[LIMIT_WHY_BYTES + 1]; /* it resigned, for the host to see */
    Thought thought;
} BotSeat;

typedef struct {
    Link *link; /* these three are set by the holder */
    Mind *mind;
    int64_t move_ms;

    List all;
    Map by_room;
    size_t playing;
} Seats;

/* Finds the room's seat, or adds a waiting one. */
BotSeat *seats_enter(Seats *seats, const char *room);
/* The same, for a game in play. */
BotSeat *seats_play(Seats *seats, const char *room, int64_t match);
void seats_remove(Seats *seats, BotSeat *seat);
void seats_clear(Seats *seats);

/* Takes a `turn` that is ours. */
void seats_take_turn(Seats *seats, const Push *push);
void seats_take_answer(Seats *seats, BotSeat *seat, const Game *game, const Answer *answer);
