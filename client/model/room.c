#include "client/model/room.h"

#include <inttypes.h>

#include "client/model/requests.h"
#include "client/model/words.h"
#include "common/base/text.h"
#include "proto/names.h"

_Static_assert((int)NAME_SIZE <= (int)TRANSCRIPT_NAME_SIZE, "a transcript holds any name");

void room_copy_moves(Transcript *record, const PushMoves *played) {
    record->game = played->game;
    record->start = played->start;
    record->move_limit = played->move_limit;
    record->plies = played->count;
    memcpy(record->moves, played->moves, sizeof record->moves);
}

void room_copy_outcome(Transcript *record, const char players[2][NAME_SIZE], Result result) {
    for (int i = 0; i < 2; i++) text_copy(record->players[i], TRANSCRIPT_NAME_SIZE, players[i]);
    record->result = result;
}

void room_copy_record(Transcript *record, const PushRecord *from) {
    room_copy_moves(record, &from->played);
    room_copy_outcome(record, from->players, from->result);
}

static void begin_match(View *view, const Push *push) {
    transcript_init(&view->record, push->state.game);
    if (!push->state.ply) view->record.start = push->state.position;
    view->match = push->match;
    view->seats[0] = view->seats[1] = (Seat){0};
}

static void take_seats(View *view, const PushState *state) {
    for (int i = 0; i < 2; i++) {
        Seat *seat = &view->seats[i];
        seat->mine = text_same(state->players[i], view->name);
        seat->computer =
            !strncmp(state->players[i], COMPUTER_NAME_PREFIX, strlen(COMPUTER_NAME_PREFIX));
        seat->clock_ms = state->clock_ms[i];
        seat->wins = state->score[i];
    }
    view->draws = state->score[2];
    view->timed = state->timed;
    view->clocks_at_ms = view->now_ms;
}

static void invite(const View *view) {
    view_note(view, NOTE_INFO, "You are %s, in room %s. A friend can join with:", view->name,
              view->room);
    view_note(view, NOTE_INFO, "  tictactwo play %s --room %s", view->server, view->room);
    if (strstr(view->server, "localhost") || strstr(view->server, "127.0.0.1"))
        view_note(view, NOTE_INFO,
                  "From another machine, they give this machine's address instead.");
}

void room_take_state(View *view, const Push *push, bool show_anyway) {
    static const Stage stages[] = {STAGE_WAITING, STAGE_PLAYING, STAGE_OVER};
    const PushState *state = &push->state;
    bool new_match =
        !view_has_board(view) || push->match != view->match || state->game != view->record.game;
    bool moved = new_match || state->ply != view->ply;
    bool changed = moved || view->stage != stages[state->status];
    if (new_match) {
        begin_match(view, push);
    } else if (moved && state->ply == view->record.plies + 1) {
        transcript_play(&view->record, state->last);
        view->seats[state->position.seat - 1].offers_draw = false;
    }
    if (changed) *view->hint = '\0';
    view->stage = stages[state->status];
    view->ply = state->ply;
    view->position = state->position;
    memcpy(view->last, state->last, sizeof view->last);
    room_copy_outcome(&view->record, state->players, state->result);
    take_seats(view, state);
    if (new_match && view->stage == STAGE_WAITING && view_is_seated(view)) invite(view);
    if ((changed || show_anyway) && view->stage != STAGE_WAITING)
        view->on_note(view->listener, NOTE_BOARD, "");
}

static void take_offer(View *view, int number, bool is_draw) {
    Seat *seat = &view->seats[number - 1];
    bool *offers = is_draw ? &seat->offers_draw : &seat->offers_rematch;
    if (*offers) return;
    *offers = true;
    if (seat->mine) return;
    view_note(view, NOTE_INFO, "%s %s.%s", words_player(&view->record, number).text,
              is_draw ? "offers a draw" : "wants to play again",
              is_draw && view_is_seated(view) ? " Type draw to accept." : "");
}

static void take_presence(View *view, int number, const PushPresence *presence) {
    Seat *seat = &view->seats[number - 1];
    bool was_away = seat->away;
    seat->away = !presence->present;
    seat->left = presence->left;
    seat->away_until_ms = presence->grace_ms > 0 ? view->now_ms + presence->grace_ms : 0;
    Words who = words_player(&view->record, number);
    if (seat->left)
        view_note(view, NOTE_INFO, "%s has left the room.", who.text);
    else if (seat->away && seat->away_until_ms && view->stage == STAGE_PLAYING)
        view_note(view, NOTE_INFO, "%s is away, and has %" PRId64 " seconds to come back.",
                  who.text, (presence->grace_ms + 999) / 1000);
    else if (seat->away != was_away)
        view_note(view, NOTE_INFO, "%s is %s.", who.text, seat->away ? "away" : "back");
}

static void take_details(View *view, const PushDetails *details) {
    if (details->played.game != view->record.game) return;
    room_copy_moves(&view->record, &details->played);
    view->in_tournament = details->tournament && !view->room_closed;
    for (int i = 0; i < 2 && view->stage != STAGE_WAITING; i++) {
        if (details->present[i] == view->seats[i].away)
            take_presence(view, i + 1, &(PushPresence){.present = details->present[i]});
        if (details->draw[i]) take_offer(view, i + 1, true);
        if (details->rematch[i]) take_offer(view, i + 1, false);
        view->seats[i].offers_draw = details->draw[i];
        view->seats[i].offers_rematch = details->rematch[i];
    }
}

static void take_from_seat(View *view, const Push *push) {
    const PushRejected *rejected = &push->rejected;
    if (push->type == PUSH_REJECTED && !rejected->yours)
        view_note(view, NOTE_INFO, "%s tried %s. Refused: %s",
                  words_player(&view->record, push->seat).text, rejected->move, rejected->message);
    if (push->type == PUSH_PRESENCE) take_presence(view, push->seat, &push->presence);
    if (push->type == PUSH_OFFER && push->offer != PUSH_OFFER_OTHER)
        take_offer(view, push->seat, push->offer == PUSH_OFFER_DRAW);
    if (push->type == PUSH_CHAT && (!view->muted || view->seats[push->seat - 1].mine))
        view_note(view, NOTE_CHAT, "<%s> %s", push->chat.name, push->chat.text);
}

void room_take_news(View *view, const Push *push) {
    if (!view_has_board(view)) return;
    if (push->type == PUSH_REJECTED && push->rejected.yours)
        view_note(view, NOTE_REFUSAL, "%s", push->rejected.message);
    else if (push->type == PUSH_DETAILS && push->match == view->match)
        take_details(view, &push->details);
    else if (push->type == PUSH_HINT && push->hint.ply == view->ply)
        view_show_hint(view, push->hint.move, push->hint.has_value ? &push->hint.value : NULL);
    else if (push->seat == 1 || push->seat == 2)
        take_from_seat(view, push);
}

static void take_rooms(RoomList *list, const PushRooms *rooms) {
    list->total = rooms->total;
    list->count = rooms->count < DEFAULT_PAGE ? rooms->count : DEFAULT_PAGE;
    for (size_t i = 0; i < list->count; i++) list->rooms[i] = rooms->rooms[i];
}

static void take_tournament(View *view, const PushTournament *tournament) {
    view_note(view, NOTE_INFO, "The tournament %s is %s.", tournament->name, tournament->status);
    if (!view->in_tournament || strcmp(tournament->status, "finished") != 0) return;
    view->in_tournament = false;
    view->room_closed = true;
}

void room_take_notice(View *view, const Push *push) {
    if (push->type == PUSH_ROOMS)
        take_rooms(&view->lobby[push->id == ASKED_WAITING_ROOMS ? PUSH_WAITING : PUSH_PLAYING],
                   &push->rooms);
    if (push->type == PUSH_TABLE)
        view_show_table(view, push->table.ready ? -1 : push->table.percent);
    if (push->type == PUSH_TOURNAMENT) take_tournament(view, &push->tournament);
}
