/* What a person should see now. A Source (a local game, a server or a replay) fills it in, and a
 * display draws it. A View owns no memory, does no I/O and reads no clock. */
#pragma once

#include "common/rules/transcript.h"
#include "proto/push.h"

typedef enum {
    STAGE_MENU, /* there is no source */
    STAGE_CONNECTING,
    STAGE_LOBBY,
    STAGE_WAITING, /* in a room, for an opponent */
    STAGE_PLAYING,
    STAGE_OVER,
    STAGE_FAILED, /* see `failure` */
} Stage;

typedef enum {
    NOTE_BOARD, /* no text: the game has changed, and is to be shown */
    NOTE_INFO,
    NOTE_REFUSAL,
    NOTE_CHAT,
} NoteKind;

typedef enum { QUESTION_NONE, QUESTION_MOVE, QUESTION_AGAIN } Question;

typedef struct {
    bool mine; /* played from this keyboard */
    bool computer;
    bool away, left;
    int64_t away_until_ms; /* 0 if not known */
    bool offers_draw, offers_rematch;
    int64_t clock_ms; /* as of the view's `clocks_at_ms` */
    int64_t wins;
} Seat;

typedef struct {
    PushRoom rooms[DEFAULT_PAGE];
    size_t count;
    int64_t total;
} RoomList;

typedef struct {
    /* Hears what happens, in order. The text is printable. */
    void (*on_note)(void *listener, NoteKind kind, const char *text);
    void *listener;
    int64_t now_ms; /* kept current by the holder */

    Stage stage;
    Fault failure;
    bool is_replay;
    bool busy;         /* the last action's outcome is not here yet */
    int table_percent; /* while the solved table is being built, or else -1 */

    /* On a server */
    const char *server; /* NULL elsewhere */
    char name[NAME_SIZE], room[CODE_SIZE];
    bool offline, muted, in_tournament, room_closed;
    RoomList lobby[2]; /* by PUSH_WAITING and PUSH_PLAYING */

    /* The game. `record` has fewer moves than `ply` until a server has told of the earlier ones,
     * and more in a replay. */
    int64_t match; /* changes with each new game */
    Transcript record;
    Position position;
    int ply;
    char last[MOVE_TEXT_SIZE], hint[MOVE_TEXT_SIZE];
    Seat seats[2];
    int64_t draws;
    bool timed;
    int64_t clocks_at_ms;
} View;

/* Forgets all but the listener and the time. */
void view_reset(View *view);

void view_note(const View *view, NoteKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
void view_fail(View *view, const char *cause);

/* Shows the game in `record` as it stood after `ply` moves. */
void view_show_ply(View *view, int ply);

/* Shows the game in `record` after its last move, and adds any result to the score. */
void view_show_latest(View *view);

/* Marks a suggested move, and says it. `value` is NULL if it is not known. */
void view_show_hint(View *view, const char *move, const int *value);

/* Notes how far the table is: from 0 to 99, or -1 when it is not being built. */
void view_show_table(View *view, int percent);

Question view_question(const View *view);

static inline bool view_has_board(const View *view) {
    return view->stage >= STAGE_WAITING && view->stage <= STAGE_OVER;
}

static inline bool view_is_seated(const View *view) {
    return view->seats[0].mine || view->seats[1].mine;
}

static inline bool view_has_computer(const View *view) {
    return view->seats[0].computer || view->seats[1].computer;
}

static inline bool view_can_chat(const View *view) {
    return view->server && view_is_seated(view) && !view_has_computer(view);
}

/* The seat that acts from this keyboard: the one to move if both are here, and 0 if neither is. */
int view_own_seat(const View *view);

/* Whether no further game can follow in this room. */
bool view_is_deserted(const View *view);

int64_t view_clock_ms(const View *view, int seat);
