/* The messages that a server sends, replies and pushes alike, decoded as far as our clients
 * use them.
 *
 * All text is printable, and "" where the message had null or nothing. Games are never NULL,
 * positions are sound, and lists of moves are legal. The parts are plain values that may be copied,
 * but for their lists, which belong to the Push and go with push_free. */
#pragma once

#include "common/rules/result.h"
#include "proto/errors.h"
#include "proto/framer.h"
#include "proto/limits.h"

enum { PUSH_TEXT_SIZE = 1024, PUSH_WORD_SIZE = 40 };

typedef enum {
    PUSH_OTHER, /* a type with no struct here: see `type_name` and `line` */
    PUSH_WELCOME,
    PUSH_REGISTERED,
    PUSH_PONG,
    PUSH_OK,
    PUSH_ERROR,
    PUSH_JOINED,
    PUSH_STATE,
    PUSH_TURN,
    PUSH_REJECTED,
    PUSH_DETAILS,
    PUSH_ROOMS,
    PUSH_PRESENCE,
    PUSH_OFFER,
    PUSH_CHAT,
    PUSH_CLOSED,
    PUSH_TABLE,
    PUSH_HINT,
    PUSH_TOURNAMENT,
    PUSH_RECORD,
    PUSH_HISTORY,
} PushType;

typedef enum { PUSH_WAITING, PUSH_PLAYING, PUSH_OVER } PushStatus;

typedef struct {
    int64_t initial_ms, increment_ms; /* an initial_ms of 0 is no clock */
} PushClock;

/* Also `registered`, which has only the name and the token. */
typedef struct {
    char name[NAME_SIZE], token[TOKEN_SIZE];
    bool registered;
    char (*rooms)[CODE_SIZE];
    size_t room_count;
} PushWelcome;

typedef struct {
    ErrorCode code; /* ERROR_NONE if this version does not know it */
    char message[PUSH_TEXT_SIZE];
} PushError;

typedef struct {
    const Game *game;
    PushStatus status;
    int ply;
    char players[2][NAME_SIZE];
    char last[MOVE_TEXT_SIZE];
    Position position;
    bool timed;
    int64_t clock_ms[2];
    Result result;
    int64_t score[3]; /* wins of seat 1, wins of seat 2, draws */
} PushState;

typedef struct {
    const Game *game;
    int ply;
    bool yours;
    Position position;
    bool timed;
    int64_t clock_ms[2];
} PushTurn;

typedef struct {
    bool yours;
    char move[PUSH_WORD_SIZE];
    Refusal refusal; /* REFUSAL_BAD_MOVE if this version does not know it */
    char message[PUSH_TEXT_SIZE];
} PushRejected;

/* A game so far: its start, and the moves from there. */
typedef struct {
    const Game *game;
    Position start;
    int move_limit, count;
    Move moves[GAME_MAX_PLIES];
} PushMoves;

typedef struct {
    PushMoves played;
    PushClock clock;
    int64_t tournament; /* 0 for none */
    bool present[2], draw[2], rematch[2];
} PushDetails;

typedef struct {
    char room[CODE_SIZE];
    int64_t match;
    const Game *game;
    PushStatus status;
    char players[2][NAME_SIZE];
    int ply;
    Position position;
    PushClock clock;
    int64_t spectators;
} PushRoom;

/* Rooms of games that this version does not know are left out. */
typedef struct {
    PushRoom *rooms;
    size_t count;
    int64_t total, next; /* next is 0 on the last page */
} PushRooms;

typedef struct {
    bool present, left;
    int64_t grace_ms;
} PushPresence;

typedef struct {
    char name[NAME_SIZE], text[PUSH_TEXT_SIZE];
} PushChat;

typedef struct {
    int percent;
    bool ready;
} PushTable;

typedef struct {
    int ply;
    char move[MOVE_TEXT_SIZE];
    bool has_value;
    int value;
} PushHint;

typedef struct {
    int64_t id;
    char name[PUSH_TEXT_SIZE], status[PUSH_WORD_SIZE];
} PushTournament;

typedef struct {
    PushMoves played;
    char players[2][NAME_SIZE];
    Result result;
} PushRecord;

typedef struct {
    int64_t match;
    const Game *game;
    char players[2][NAME_SIZE];
    int seat, plies;
    Result result;
    int64_t ended_at;
} PushPastGame;

typedef struct {
    char name[NAME_SIZE];
    int64_t wins, losses, draws;
    PushPastGame *games;
    size_t count;
    int64_t next; /* 0 on the last page */
} PushHistory;

typedef struct {
    PushType type;
    char type_name[PUSH_WORD_SIZE];
    Span line; /* as received, without its end; NUL-terminated, and not made printable */

    /* What many types share; "" or 0 where a message has none. Only positive ids are read. */
    int64_t id, match;
    char room[CODE_SIZE];
    int seat;

    union {
        PushWelcome welcome;
        bool duplicate; /* of `ok` */
        PushError error;
        PushState state;
        PushTurn turn;
        PushRejected rejected;
        PushDetails details;
        PushRooms rooms;
        PushPresence presence;
        enum { PUSH_OFFER_DRAW, PUSH_OFFER_REMATCH, PUSH_OFFER_OTHER } offer;
        PushChat chat;
        PushTable table;
        PushHint hint;
        PushTournament tournament;
        PushRecord record;
        PushHistory history;
    };
    void *list; /* the allocation behind whichever list there is */
} Push;

/* After a failure there is nothing to free. push_free also accepts {0}, and leaves it. */
bool push_decode(Span line, Push *push, Fault *fault);
void push_free(Push *push);
