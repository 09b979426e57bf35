/* What a seated player does: moves, offers, resigning and chat. */
#include "common/base/text.h"
#include "proto/writer.h"
#include "server/core/announce.h"
#include "server/core/capacity.h"
#include "server/core/commands.h"
#include "server/core/lookup.h"

/* Whether the seat played this very move at that ply. */
static bool was_played(const Seat *seat, int64_t ply, Move move) {
    const Room *room = seat->room;
    if (ply < 0 || ply >= room->ply) return false;
    int first = room->game.terms.start.seat;
    Replay replay;
    CHECK(record_replay(&room->game, &replay));
    return replay.moves[ply] == move && seat_number(seat) == (ply % 2 ? seat_other(first) : first);
}

static void reject(Session *session, Seat *seat, const char *text, Refusal refusal) {
    Core *core = session->core;
    Room *room = seat->room;
    char move[STEP_TEXT_SIZE];
    text_copy(move, sizeof move, text);
    bool shown = seat->refusals_shown < LIMIT_REJECTIONS_SHOWN;
    seat->refusals_shown += shown;
    announce_rejection(seat, move, refusal, shown);
    core_note_error(session, refusal_code(refusal), move);
    core->stats.refusals[refusal]++;
    if (refusal == REFUSAL_NOT_PLAYING) return;
    if (seat->refusals_kept < LIMIT_REJECTIONS_KEPT) {
        seat->refusals_kept++;
        room_add_step(core, room, seat_number(seat), refusal, move);
    }
    /* Only breaking the game's own rules can forfeit: a resend may be stale in good faith. */
    int limit = room->game.terms.refusal_limit;
    if (refusal < REFUSAL_NOT_PLAYING && limit && ++room->turn_refusals >= limit)
        room_finish(core, room, (Result){seat_other(seat_number(seat)), REASON_ILLEGAL});
}

void handle_move(Session *session, Request *request) {
    const char *text = request_move(request);
    int64_t ply = request_int(request, "ply", 0, INT64_MAX, -1);
    int64_t match = request_int(request, "match", 0, INT64_MAX, -1);
    Seat *seat = lookup_seat(session, request);
    if (!seat) return;
    Room *room = seat->room;
    Move move;
    Refusal refusal = room->game.terms.game->read_move(&room->position, text, &move);
    bool this_match = match < 0 || match == room->game.match;
    if (this_match && was_played(seat, ply, move)) {
        write_bool(session_reply(session, "ok"), "duplicate", true);
        session_reply_end(session);
        return;
    }
    if (room_status(room) != ROOM_PLAYING)
        refusal = REFUSAL_NOT_PLAYING;
    else if (!this_match || (ply >= 0 && ply != room->ply))
        refusal = REFUSAL_STALE_PLY;
    else if (room->position.seat != seat_number(seat))
        refusal = REFUSAL_NOT_YOUR_TURN;
    if (refusal) {
        reject(session, seat, text, refusal);
        return;
    }
    if (session->reply_id.size) session_reply_ok(session);
    bool alone = !session->out.size;
    room_play(session->core, room, move);
    if (alone && room_status(room) == ROOM_PLAYING) session->echo_size = session->out.size;
}

static Seat *playing_seat(Session *session, Request *request) {
    Seat *seat = lookup_seat(session, request);
    if (!seat || room_status(seat->room) == ROOM_PLAYING) return seat;
    request_refuse(request, ERROR_NOT_PLAYING, "No game is being played in room %s now.",
                   seat->room->game.code);
    return NULL;
}

/* Made to fit, since a refusal would leave the game running. */
static void note_why(Session *session, const char *why) {
    char kept[LIMIT_WHY_BYTES + 1];
    Buf printable = {0};
    text_copy(kept, sizeof kept, why);
    text_add_printable(&printable, kept);
    core_note_error(session, reason_code(REASON_RESIGNED), buf_text(&printable));
    buf_free(&printable);
}

void handle_resign(Session *session, Request *request) {
    const char *why = request_text(request, "why");
    Seat *seat = playing_seat(session, request);
    if (!seat) return;
    if (why && *why) note_why(session, why);
    session_reply_ok(session);
    room_finish(session->core, seat->room,
                (Result){seat_other(seat_number(seat)), REASON_RESIGNED});
}

/* Answers an offer, and returns whether it accepts the opponent's. */
static bool offer(Session *session, Seat *seat) {
    bool *offers = seat->room->notes.offers;
    int own = seat_number(seat) - 1;
    session_reply_ok(session);
    if (offers[!own]) return true;
    if (!offers[own]) {
        offers[own] = true;
        room_touch(session->core, seat->room);
        announce_offer(session->core, seat);
    }
    return false;
}

void handle_draw(Session *session, Request *request) {
    Seat *seat = playing_seat(session, request);
    if (seat && offer(session, seat))
        room_finish(session->core, seat->room, (Result){0, REASON_AGREED});
}

void handle_rematch(Session *session, Request *request) {
    Seat *seat = lookup_seat(session, request);
    if (!seat) return;
    Room *room = seat->room;
    const Player *other = seat_opposite(seat)->player;
    if (room_status(room) != ROOM_OVER)
        request_refuse(request, ERROR_NOT_ALLOWED, "Ask for a rematch once the game is over.");
    if (room->game.terms.tournament)
        request_refuse(request, ERROR_NOT_ALLOWED, "A tournament game has no rematch.");
    if (!other && !room->notes.computer_seat)
        request_refuse(request, ERROR_NOT_ALLOWED,
                       "Your opponent has left the room. Start a new game.");
    capacity_check_player(session->player, request);
    if (other) capacity_check_player(other, request);
    capacity_make_room(session->core, session->player, request);
    if (request->error) return;
    if (room->notes.computer_seat) room->notes.offers[room->notes.computer_seat - 1] = true;
    if (offer(session, seat)) room_rematch(session->core, room);
}

void handle_chat(Session *session, Request *request) {
    request_need(request, "text");
    const char *text = request_text(request, "text");
    Seat *seat = lookup_seat(session, request);
    if (!seat) return;
    Allowance *allowance = &session->player->chat;
    long length = text_printable_length(text);
    if (length < 1 || length > LIMIT_CHAT_CHARACTERS)
        request_refuse(
            request, ERROR_BAD_REQUEST,
            "A chat message is 1 to %d characters on one line, with no control characters.",
            LIMIT_CHAT_CHARACTERS);
    if (!allowance_left(session->core, allowance, LIMIT_CHAT_LINES, LIMIT_CHAT_WINDOW_MS))
        request_refuse(request, ERROR_RATE_LIMITED,
                       "Chat is limited to %d messages in %d seconds. Wait a moment.",
                       LIMIT_CHAT_LINES, LIMIT_CHAT_WINDOW_MS / 1000);
    if (request->error) return;
    allowance->used++;
    session_reply_ok(session);
    announce_chat(session->core, seat, text);
}
