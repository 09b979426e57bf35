#include "server/core/announce.h"

#include "proto/writer.h"
#include "server/core/describe.h"

static Buf *begin(Core *core, const char *type) {
    buf_truncate(&core->scratch, 0);
    write_message(&core->scratch, type);
    return &core->scratch;
}

/* Ends the message in the scratch buffer and sends it to all in the room but one seat. */
static void broadcast(Core *core, const Room *room, const Seat *except) {
    write_message_end(&core->scratch);
    for (const Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat != except) session_push(seat_session(seat), &core->scratch);
    LIST_EACH(watch, &room->watches, Watch, room_link) session_push(watch->session, &core->scratch);
}

void announce_state(Core *core, Room *room) {
    describe_state(begin(core, "state"), core, room);
    broadcast(core, room, NULL);
}

void announce_state_to(Session *session, const Room *room) {
    Buf *out = session_output(session);
    write_message(out, "state");
    describe_state(out, session->core, room);
    write_message_end(out);
}

/* Sends the part of a turn that is in the scratch buffer, and the seat's own ending. */
static void send_turn(const Seat *seat) {
    Session *session = seat_session(seat);
    if (!session) return;
    const Room *room = seat->room;
    session_push(session, &session->core->scratch);
    bool yours = seat_number(seat) == room->position.seat;
    write_bool(&session->out, "yours", yours);
    if (yours) describe_legal(&session->out, room->game.terms.game, &room->position);
    write_message_end(&session->out);
}

void announce_turn(Core *core, Room *room) {
    describe_turn(begin(core, "turn"), core, room);
    send_turn(&room->seats[0]);
    send_turn(&room->seats[1]);
}

void announce_turn_to(const Seat *seat) {
    if (room_status(seat->room) != ROOM_PLAYING) return;
    Core *core = seat->player->session->core;
    describe_turn(begin(core, "turn"), core, seat->room);
    send_turn(seat);
}

void announce_closed(Core *core, Room *room) {
    write_text(begin(core, "closed"), "room", room->game.code);
    broadcast(core, room, NULL);
}

static Buf *begin_from(Core *core, const char *type, const Seat *seat) {
    Buf *out = begin(core, type);
    write_text(out, "room", seat->room->game.code);
    write_int(out, "seat", seat_number(seat));
    return out;
}

void announce_presence(Core *core, const Seat *seat, bool left) {
    Buf *out = begin_from(core, "presence", seat);
    const Player *player = seat->player;
    int64_t wait_ms = player->grace.node.place ? player->grace.node.due_ms - core->now.ms : 0;
    write_bool(out, "present", player->session && !left);
    write_bool(out, "left", left);
    write_int(out, "grace_ms", left || wait_ms < 0 ? 0 : wait_ms);
    broadcast(core, seat->room, seat);
}

void announce_offer(Core *core, const Seat *seat) {
    Buf *out = begin_from(core, "offer", seat);
    write_int(out, "match", seat->room->game.match);
    write_text(out, "offer", room_status(seat->room) == ROOM_OVER ? "rematch" : "draw");
    broadcast(core, seat->room, seat);
}

void announce_chat(Core *core, const Seat *from, const char *text) {
    Buf *out = begin_from(core, "chat", from);
    write_text(out, "name", from->player->name);
    write_text(out, "text", text);
    write_message_end(out);
    session_push(seat_session(from), out);
    session_push(seat_session(seat_opposite(from)), out);
}

static void describe_rejection(Buf *out, const Seat *seat, const char *move, Refusal refusal,
                               bool yours) {
    const Room *room = seat->room;
    write_text(out, "room", room->game.code);
    write_int(out, "match", room->game.match);
    write_int(out, "ply", room->ply);
    write_int(out, "seat", seat_number(seat));
    write_bool(out, "yours", yours);
    write_text(out, "move", move);
    write_text(out, "code", refusal_code(refusal));
    write_text(out, "message", refusal_message(room->game.terms.game, refusal));
}

void announce_rejection(const Seat *seat, const char *move, Refusal refusal, bool shown) {
    Session *sender = seat->player->session, *opponent = seat_session(seat_opposite(seat));
    describe_rejection(session_reply(sender, "rejected"), seat, move, refusal, true);
    session_reply_end(sender);
    if (!shown || !opponent) return;
    Buf *out = session_output(opponent);
    write_message(out, "rejected");
    describe_rejection(out, seat, move, refusal, false);
    write_message_end(out);
}
