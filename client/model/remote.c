#include "client/model/remote.h"

#include "client/model/requests.h"
#include "client/model/room.h"
#include "client/model/words.h"
#include "common/base/text.h"

enum { LOBBY_REFRESH_MS = 2000, ENTRY_TRIES = 4 };

/* An action whose outcome has not come back, and the moment of the game that it was meant for. */
typedef struct {
    ActionKind kind;
    char text[ACTION_LINE_LIMIT + 1];
    int64_t match;
    int ply;
    Stage stage;
} Pending;

typedef struct {
    Source source;
    View *view;
    RemoteOutput output;
    Buf outbox; /* empty between calls */
    Setup setup;
    bool has_lobby;
    int entry_tries;
    bool terms_checked;
    int64_t lobby_due_ms;
    char next_room[CODE_SIZE]; /* where the server has seated this player unasked */
    Pending pending;

    bool resuming;    /* from `welcome` until all that follows it has come */
    bool still_in;    /* `welcome` listed the room */
    bool state_heard; /* since `welcome` */
} Remote;

static Remote *remote_of(Source *source) { return CONTAINER_OF(source, Remote, source); }

static void flush(Remote *remote) {
    remote->view->busy = remote->resuming || remote->pending.kind;
    if (remote->outbox.size) remote->output.send(remote->output.owner, &remote->outbox);
    buf_free(&remote->outbox);
}

static void ask_about_room(Remote *remote, const char *type) {
    requests_add_plain(&remote->outbox, type, ASKED_QUIETLY, remote->view->room);
}

/* Entering and leaving */

static void forget_room(Remote *remote, Stage stage) {
    View *view = remote->view;
    view->stage = stage;
    *view->room = '\0';
    view->seats[0] = view->seats[1] = (Seat){0};
    view->in_tournament = view->room_closed = false;
    remote->pending.kind = ACTION_NONE;
    remote->state_heard = remote->still_in = false;
    remote->lobby_due_ms = 0;
}

static bool is_playing(const View *view) {
    return view->stage == STAGE_PLAYING && view_is_seated(view);
}

static void leave_room(Remote *remote) {
    if (*remote->view->room && !is_playing(remote->view)) ask_about_room(remote, "leave");
}

static void enter(Remote *remote) {
    bool to_lobby = remote->setup.entry == ENTRY_LOBBY;
    forget_room(remote, to_lobby ? STAGE_LOBBY : STAGE_CONNECTING);
    remote->has_lobby |= to_lobby;
    remote->entry_tries = 1;
    remote->terms_checked = false;
    if (!to_lobby && !remote->resuming)
        requests_add_entry(&remote->outbox, &remote->setup, remote->setup.entry);
}

static void give_up_room(Remote *remote, const char *cause) {
    if (!remote->has_lobby) {
        view_fail(remote->view, cause);
        return;
    }
    view_note(remote->view, NOTE_REFUSAL, "%s", cause);
    remote->setup = (Setup){0};
    enter(remote);
}

/* The room on show has gone during an outage. If its game ended unseen, the record tells how. */
static void miss_room(Remote *remote) {
    remote->pending.kind = ACTION_NONE;
    remote->resuming = remote->view->stage == STAGE_PLAYING;
    if (remote->resuming)
        requests_add_record(&remote->outbox, remote->view->match);
    else
        remote->view->room_closed = true;
}

/* Two friends may both find no room, and both try to create it: the slower one then joins. */
static void take_entry_error(Remote *remote, const PushError *error) {
    bool absent = error->code == ERROR_NO_SUCH_ROOM;
    if (absent && view_has_board(remote->view))
        miss_room(remote);
    else if (remote->setup.entry == ENTRY_JOIN_OR_CREATE &&
             (absent || error->code == ERROR_ROOM_EXISTS) && remote->entry_tries++ < ENTRY_TRIES)
        requests_add_entry(&remote->outbox, &remote->setup, absent ? ENTRY_CREATE : ENTRY_JOIN);
    else
        give_up_room(remote, error->message);
}

static void take_joined(Remote *remote, const Push *push) {
    bool asked = push->id == ASKED_ENTER;
    text_copy(asked ? remote->view->room : remote->next_room, CODE_SIZE, push->room);
    if (!asked)
        view_note(remote->view, NOTE_INFO, "You have been given a game in room %s.", push->room);
    /* A code that was handed to a friend should still work if the room has to be made anew. */
    if (asked && remote->setup.entry == ENTRY_CREATE) {
        remote->setup.entry = ENTRY_JOIN_OR_CREATE;
        text_copy(remote->setup.room, CODE_SIZE, push->room);
    }
}

static void go_to_next_room(Remote *remote) {
    leave_room(remote);
    remote->setup = (Setup){.entry = ENTRY_JOIN};
    text_copy(remote->setup.room, CODE_SIZE, remote->next_room);
    *remote->next_room = '\0';
    enter(remote);
}

static void take_closed(Remote *remote) {
    remote->view->room_closed = true;
    if (remote->view->stage != STAGE_OVER) give_up_room(remote, "The room has been closed.");
}

/* Acting. A ping follows each action, since only its pong shows that no more is to come of it. */

static void send_pending(Remote *remote) {
    Action action = {remote->pending.kind, remote->pending.text};
    requests_add_action(&remote->outbox, remote->view, &action);
    requests_add_plain(&remote->outbox, "ping", ASKED_ANSWERED, NULL);
}

static bool pending_is_current(const Remote *remote) {
    const Pending *pending = &remote->pending;
    const View *view = remote->view;
    return pending->kind && pending->match == view->match && pending->stage == view->stage &&
           (pending->ply == view->ply || pending->kind == ACTION_RESIGN);
}

static void take_ok(Remote *remote) {
    View *view = remote->view;
    if (!pending_is_current(remote) || !view_is_seated(view)) return;
    int own = view_own_seat(view) - 1;
    if (remote->pending.kind == ACTION_AGAIN) view->seats[own].offers_rematch = true;
    if (remote->pending.kind != ACTION_DRAW) return;
    view->seats[own].offers_draw = true;
    if (!view->seats[1 - own].offers_draw) view_note(view, NOTE_INFO, "You have offered a draw.");
}

static void act(Source *source, const Action *action) {
    Remote *remote = remote_of(source);
    const View *view = remote->view;
    if (action->kind == ACTION_SAY && view->busy) {
        requests_add_action(&remote->outbox, view, action);
    } else if (action->kind >= ACTION_MOVE && action->kind <= ACTION_SAY) {
        remote->pending = (Pending){action->kind, "", view->match, view->ply, view->stage};
        text_copy(remote->pending.text, sizeof remote->pending.text,
                  action->text ? action->text : "");
        send_pending(remote);
        if (view->offline)
            view_note(view, NOTE_INFO, "That will be sent once the connection is back.");
    }
    flush(remote);
}

/* Resuming */

static void take_welcome(Remote *remote, const PushWelcome *welcome) {
    View *view = remote->view;
    if (view->offline) view_note(view, NOTE_INFO, "Reconnected.");
    view->offline = false;
    view->table_percent = -1;
    text_copy(view->name, sizeof view->name, welcome->name);
    remote->resuming = true;
    remote->state_heard = remote->still_in = false;
    for (size_t i = 0; i < welcome->room_count; i++)
        remote->still_in |=
            text_same(welcome->rooms[i], *view->room ? view->room : remote->setup.room);
    requests_add_plain(&remote->outbox, "ping", ASKED_RESUMED, NULL);
}

/* Whether a game from an earlier run is the one that the person is asking for. */
static bool is_wanted(const Remote *remote, const Push *push) {
    const Setup *setup = &remote->setup;
    const PushState *state = &push->state;
    if (*remote->view->room || setup->entry == ENTRY_WATCH) return false;
    if (*setup->room)
        return text_same(setup->room, push->room) &&
               (state->status != PUSH_OVER || remote->still_in);
    if (state->status == PUSH_OVER || (setup->game && setup->game != state->game)) return false;
    Words computer = words_format("computer (%s)", level_name(setup->level));
    return !setup->vs_computer || text_same(state->players[0], computer.text) ||
           text_same(state->players[1], computer.text);
}

static void take_earlier_game(Remote *remote, const Push *push) {
    View *view = remote->view;
    if (is_wanted(remote, push)) {
        text_copy(view->room, CODE_SIZE, push->room);
        view_note(view, NOTE_INFO, "Resuming your game in room %s.", push->room);
    } else if (push->state.status == PUSH_PLAYING && view->in_tournament) {
        text_copy(remote->next_room, CODE_SIZE, push->room);
    } else if (push->state.status == PUSH_OVER) {
        Transcript record;
        room_copy_outcome(&record, push->state.players, push->state.result);
        view_note(view, NOTE_INFO, "Your game in room %s ended while you were away. %s", push->room,
                  words_result(&record).text);
    } else {
        view_note(view, NOTE_INFO, "You also have an unfinished game: play it with --room %s.",
                  push->room);
    }
}

static void finish_resuming(Remote *remote) {
    View *view = remote->view;
    remote->resuming = false;
    if (!pending_is_current(remote) || remote->pending.kind == ACTION_SAY)
        remote->pending.kind = ACTION_NONE;
    if (remote->state_heard || (remote->still_in && view_is_seated(view))) {
        if (!remote->state_heard) ask_about_room(remote, "state");
        if (remote->pending.kind) send_pending(remote);
    } else if (view->stage != STAGE_PLAYING && view->stage != STAGE_OVER) {
        enter(remote);
    } else if (view_is_seated(view)) {
        miss_room(remote);
    } else { /* a spectator keeps the board, in case the room is gone */
        requests_add_plain(&remote->outbox, "watch", ASKED_ENTER, view->room);
    }
}

static void take_record(Remote *remote, const Push *push) {
    View *view = remote->view;
    remote->resuming = false;
    if (push->type != PUSH_RECORD) {
        give_up_room(remote, "The server no longer has this game.");
        return;
    }
    view->room_closed = true;
    room_copy_record(&view->record, &push->record);
    view_show_latest(view);
    view_note(view, NOTE_INFO, "The game ended while you were away.");
}

/* Messages */

static void take_state(Remote *remote, const Push *push) {
    View *view = remote->view;
    if (remote->resuming && !text_same(push->room, view->room)) take_earlier_game(remote, push);
    if (!*view->room || !text_same(push->room, view->room)) return;
    bool new_match = !view_has_board(view) || push->match != view->match;
    bool resumed = remote->resuming && !remote->state_heard;
    room_take_state(view, push, resumed);
    if (new_match || !remote->state_heard || view->record.plies != view->ply)
        ask_about_room(remote, "details");
    remote->state_heard = true;
}

/* A room that was already open keeps its own terms, whatever was asked for. */
static void check_terms(Remote *remote, const PushDetails *details) {
    const Setup *setup = &remote->setup;
    const PushMoves *played = &details->played;
    if (remote->terms_checked || setup->entry != ENTRY_JOIN_OR_CREATE) return;
    remote->terms_checked = true;
    char start[POSITION_TEXT_SIZE];
    played->game->write_position(&played->start, start);
    if ((setup->game && setup->game != played->game) ||
        (setup->clock.initial_ms && (setup->clock.initial_ms != details->clock.initial_ms ||
                                     setup->clock.increment_ms != details->clock.increment_ms)) ||
        (setup->move_limit && setup->move_limit != played->move_limit) ||
        (*setup->position && strcmp(setup->position, start) != 0))
        view_note(remote->view, NOTE_INFO,
                  "This room was open already, and keeps its own terms: %s, clock %s.",
                  played->game->title, words_clock(details->clock).text);
}

static void take_error(Remote *remote, const Push *push) {
    if (push->id == ASKED_ENTER) take_entry_error(remote, &push->error);
    if (push->id == ASKED_ACTION) view_note(remote->view, NOTE_REFUSAL, "%s", push->error.message);
    if (push->id == ASKED_QUIETLY && push->error.code == ERROR_NO_SUCH_ROOM &&
        remote->view->stage == STAGE_OVER)
        remote->view->room_closed = true;
}

static void take(Remote *remote, const Push *push) {
    View *view = remote->view;
    bool here = *view->room && text_same(push->room, view->room);
    if (here && push->type == PUSH_DETAILS) check_terms(remote, &push->details);
    if (push->type == PUSH_WELCOME)
        take_welcome(remote, &push->welcome);
    else if (push->id == ASKED_RESUMED)
        finish_resuming(remote);
    else if (push->id == ASKED_ANSWERED)
        remote->pending.kind = ACTION_NONE;
    else if (push->id == ASKED_RECORD)
        take_record(remote, push);
    else if (push->type == PUSH_ERROR)
        take_error(remote, push);
    else if (push->type == PUSH_OK && push->id == ASKED_ACTION)
        take_ok(remote);
    else if (push->type == PUSH_JOINED)
        take_joined(remote, push);
    else if (push->type == PUSH_STATE)
        take_state(remote, push);
    else if (here && push->type == PUSH_CLOSED)
        take_closed(remote);
    else if (here)
        room_take_news(view, push);
    else
        room_take_notice(view, push);
}

void remote_take(Source *source, const Push *push) {
    Remote *remote = remote_of(source);
    if (remote->view->stage != STAGE_FAILED) take(remote, push);
    flush(remote);
}

void remote_lose_link(Source *source, const char *cause) {
    View *view = remote_of(source)->view;
    for (int seat = 1; seat <= 2; seat++)
        view->seats[seat - 1].clock_ms = view_clock_ms(view, seat);
    view->offline = true;
    view_note(view, NOTE_INFO, "Reconnecting: %s.", cause);
}

void remote_enter(Source *source, const Setup *setup) {
    Remote *remote = remote_of(source);
    leave_room(remote);
    remote->setup = *setup;
    enter(remote);
    flush(remote);
}

void remote_leave(Source *source) {
    leave_room(remote_of(source));
    flush(remote_of(source));
}

static void tick(Source *source) {
    Remote *remote = remote_of(source);
    View *view = remote->view;
    if (view->offline || view->busy || view->stage == STAGE_FAILED) return;
    if (*remote->next_room && !is_playing(view) && view->stage != STAGE_CONNECTING)
        go_to_next_room(remote);
    if (view->stage == STAGE_LOBBY && view->now_ms >= remote->lobby_due_ms) {
        remote->lobby_due_ms = view->now_ms + LOBBY_REFRESH_MS;
        requests_add_lobby(&remote->outbox);
    }
    flush(remote);
}

Source *remote_open(View *view, const char *server, const Setup *setup, RemoteOutput output) {
    Remote *remote = mem_alloc(sizeof *remote);
    *remote = (Remote){{act, tick}, view, output, .setup = *setup};
    remote->has_lobby = setup->entry == ENTRY_LOBBY;
    view->server = server;
    view->stage = STAGE_CONNECTING;
    return &remote->source;
}
