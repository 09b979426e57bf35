/* Rooms and their lives: opened, waiting, playing, over, perhaps playing again, and closed when
 * the last player has left. The core owns them. Each change here is stored and announced. */
#pragma once

#include "server/core/player.h"
#include "server/core/session.h"

typedef struct SeekQueue SeekQueue;

typedef struct {
    Room *room;
    Player *player; /* NULL if empty, left, or the computer's */
    ListLink link;
    int64_t clock_ms;   /* as the turn began */
    int refusals_kept;  /* in this game */
    int refusals_shown; /* in this ply */
} Seat;

typedef struct {
    Session *session;
    Room *room;
    ListLink session_link, room_link;
} Watch;

struct Room {
    GameRecord game;
    RoomNotes notes;
    Seat seats[2];
    List watches;

    Position position;
    int ply;
    Move last;
    int turn_refusals;
    int returns; /* of players who had left the finished game */
    int64_t turn_began_ms;
    Timer flag; /* the mover's time runs out */

    ListLink link, unsaved_link, thinking_link, seek_link;
    SeekQueue *seek;     /* set while it waits for any opponent */
    int64_t saved_epoch; /* of the journal, when this match was last saved whole; 0 for never */
    int64_t ending;      /* core->endings when it ended */
};

typedef enum { ROOM_WAITING, ROOM_PLAYING, ROOM_OVER } RoomStatus;

static inline RoomStatus room_status(const Room *room) {
    return room->game.result.reason ? ROOM_OVER
           : room->game.started_at  ? ROOM_PLAYING
                                    : ROOM_WAITING;
}

static inline Seat *room_seat(Room *room, int number) { return &room->seats[number - 1]; }
static inline int seat_number(const Seat *seat) { return (int)(seat - seat->room->seats) + 1; }
static inline Seat *seat_opposite(const Seat *seat) {
    return room_seat(seat->room, seat_other(seat_number(seat)));
}
static inline Session *seat_session(const Seat *seat) {
    return seat->player ? seat->player->session : NULL;
}

/* The player's seat in the room, or NULL. */
Seat *room_seat_of(Room *room, const Player *player);
/* The time that a seat has left now. */
int64_t room_clock(const Core *core, const Room *room, int seat);

/* Opens an empty room. `code` must be free, or NULL for a random one. */
Room *room_open(Core *core, const char *code, const Terms *terms);
/* Seats a player, here or away, without telling anyone. */
void room_sit(Core *core, Room *room, int number, Player *player);
/* Begins the game, once both seats are taken. */
void room_start(Core *core, Room *room);
/* Plays a legal move for the seat whose turn it is. */
void room_play(Core *core, Room *room, Move move);
/* Adds a move or a refusal to the game's steps. */
void room_add_step(Core *core, Room *room, int seat, Refusal refusal, const char *text);
/* Ends a game in play. It may close older finished rooms, but never this one. */
void room_finish(Core *core, Room *room, Result result);
/* Starts a new match in a finished room, with the seats swapped. */
void room_rematch(Core *core, Room *room);
/* Gives up a seat, resigning a game in play. The room closes if no player is left. */
void room_leave(Core *core, Seat *seat);
/* Closes a room that is not playing, and tells whoever is in it. */
void room_close(Core *core, Room *room);

Watch *room_watch_of(const Room *room, const Session *session);
void room_watch(Room *room, Session *session);
void room_unwatch(Watch *watch);
void room_unwatch_all(Session *session);

/* Sets a room's position and clocks from its game's steps; false if they are damaged. */
bool room_replay(Room *room);
/* Takes over a stored room's game and opens the room again; false if it is damaged. */
bool room_restore(Core *core, StoredRoom *stored);
/* Has the room saved at the next commit. */
void room_touch(Core *core, Room *room);
/* Frees the memory alone. */
void room_free(Core *core, Room *room);
