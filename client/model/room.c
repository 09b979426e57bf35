#include "client/model/room.h"

#include <inttypes.h>

#include "client/model/words.h"
#include "common/base/map.h"
#include "proto/reading.h"

static void invite(const View *view) {
    view_note(view, NOTE_INFO, "You are %s, in room %s. A friend can join with:", view->name,
              view->room);
    view_note(view, NOTE_INFO, "  tictactwo play %s --room %s", view->server, view->room);
    if (strstr(view->server, "localhost") || strstr(view->server, "127.0.0.1"))
        view_note(view, NOTE_INFO,
                  "From another machine, they give this machine's address instead.");
}

static void take_offer(View *view, int seat) {
    bool is_draw = view->stage == STAGE_PLAYING;
    view->match.offers[seat - 1] = true;
    if (view->seats[seat - 1].mine) return;
    view_note(view, NOTE_INFO, "%s %s.%s", words_player(&view->match, seat).text,
              is_draw ? "offers a draw" : "wants to play again",
              is_draw && view_is_seated(view) ? " Type draw to accept." : "");
}

static void take_presence(View *view, int number, bool present, bool left, int64_t grace_ms) {
    Seat *seat = &view->seats[number - 1], before = *seat;
    *seat = (Seat){seat->mine, !present, left, grace_ms ? view->now_ms + grace_ms : 0};
    if (seat->away == before.away && left == before.left) return;
    Words who = words_player(&view->match, number);
    if (left)
        view_note(view, NOTE_INFO, "%s has left the room.", who.text);
    else if (!present && grace_ms && view->stage == STAGE_PLAYING)
        view_note(view, NOTE_INFO, "%s is away, and has %" PRId64 " seconds to come back.%s",
                  who.text, (grace_ms + 999) / 1000,
                  view->match.paused ? " The game is paused." : "");
    else
        view_note(view, NOTE_INFO, "%s is %s.", who.text, present ? "back" : "away");
}

/* Chat */

static uint64_t hash_of(const Json *line) {
    return map_hash(map_hash(0, json_text(line, "name")), json_text(line, "text"));
}

static void take_chat_line(View *view, const Json *line) {
    memmove(view->chat_seen, view->chat_seen + 1, sizeof view->chat_seen - sizeof(uint64_t));
    view->chat_seen[LIMIT_CHAT_KEPT - 1] = hash_of(line);
    if (!view->muted || json_is(line, "name", view->name))
        view_note(view, NOTE_CHAT, "<%s> %s", json_text(line, "name"), json_text(line, "text"));
}

/* The room's recent lines begin with the last of those seen here, and the rest are new. */
static void catch_up_on_chat(View *view, const Json *state) {
    uint64_t recent[LIMIT_CHAT_KEPT];
    size_t count = 0;
    const Json *line = json_first(state, "chat"), *unseen = line;
    for (; line && count < LIMIT_CHAT_KEPT; line = line->next) {
        recent[count++] = hash_of(line);
        if (!memcmp(recent, view->chat_seen + LIMIT_CHAT_KEPT - count, count * sizeof *recent))
            unseen = line->next;
    }
    for (; unseen; unseen = unseen->next) take_chat_line(view, unseen);
}

/* States */

static void take_whole_state(View *view, const Json *state, Match match, bool show_anyway) {
    bool is_new = !view_has_board(view) || match.number != view->match.number;
    bool same_stage = !is_new && match_status(&match) == match_status(&view->match);
    bool same_moment = same_stage && match.ply == view->ply;
    bool was_offered[2] = {same_stage && view->match.offers[0],
                           same_stage && view->match.offers[1]};
    bool had_board = view_has_board(view), was_on_other_device = view->on_other_device;
    match_free(&view->match);
    view->match = match;
    int own = (int)json_int(state, "seat", 1, 2, 0);
    view->on_other_device = own && !json_bool(state, "here");
    for (int i = 0; i < 2; i++) {
        if (is_new) view->seats[i] = (Seat){0};
        view->seats[i].mine = own == i + 1 || (own && json_bool(state, "partner"));
    }
    if (!same_moment || show_anyway) view_show(view, match.ply);
    if (had_board && view->on_other_device != was_on_other_device)
        view_note(view, NOTE_INFO, "%s",
                  was_on_other_device ? "The game is played from this terminal again."
                                      : "Another device of yours has taken this game over.");
    if (is_new && view->stage == STAGE_WAITING && own) invite(view);
    catch_up_on_chat(view, state);
    for (int i = 0; i < 2 && view->stage != STAGE_WAITING; i++) {
        const char *index = i ? "1" : "0";
        if (match.offers[i] && !was_offered[i]) take_offer(view, i + 1);
        take_presence(view, i + 1, json_bool(json_at(state, "present"), index),
                      json_bool(json_at(state, "left"), index),
                      json_count(json_at(state, "grace_ms"), index));
    }
}

bool room_take_state(View *view, const Json *state, bool show_anyway) {
    Match *match = &view->match, whole;
    Fault fault;
    if (!json_at(state, "moves")) {
        if (!view_has_board(view) || !read_update(state, view->now_ms, match)) return false;
        bool ended = match->result.reason && view->stage != STAGE_OVER;
        if (ended || match->ply != view->ply || show_anyway) view_show(view, match->ply);
    } else if (read_match(state, view->now_ms, &whole, &fault)) {
        take_whole_state(view, state, whole, show_anyway);
    } else {
        view_fail(view, words_format("cannot show room %s: %s", view->room, fault.text).text);
    }
    return true;
}

void room_take_ending(View *view, const Json *message) {
    Match match;
    Fault fault;
    if (view->stage != STAGE_PLAYING || json_count(message, "match") != view->match.number ||
        !read_match(message, view->now_ms, &match, &fault))
        return;
    /* The score belongs to the room, and is not kept with its games. */
    memcpy(match.score, view->match.score, sizeof match.score);
    if (match.result.winner) match.score[match.result.winner - 1]++;
    match.score[2] += result_is_draw(match.result);
    match_free(&view->match);
    view->match = match;
    view_show(view, match.ply);
    view_note(view, NOTE_INFO, "The game ended while you were away.");
}

void room_take_news(View *view, const Json *message) {
    int seat = (int)json_int(message, "seat", 1, 2, 0);
    const char *move = json_text(message, "move");
    int value = (int)json_int(message, "value", -GAME_MAX_PLIES, GAME_MAX_PLIES, 0);
    if (!view_has_board(view)) return;
    if (json_is(message, "type", "hint") && json_count(message, "ply") == view->ply)
        view_show_hint(view, move,
                       json_at(message, "value")
                           ? outlook_proved(value)
                           : outlook_estimated(json_number(message, "estimate")));
    if (!seat) return;
    Words who = words_player(&view->match, seat);
    if (json_is(message, "type", "presence")) read_clocks(message, view->now_ms, &view->match);
    if (json_is(message, "type", "rejected") && json_bool(message, "yours"))
        view_note(view, NOTE_REFUSAL, "%s", json_text(message, "message"));
    else if (json_is(message, "type", "rejected") && !*move)
        view_note(view, NOTE_INFO, "%s tried something that is not a move.", who.text);
    else if (json_is(message, "type", "rejected"))
        view_note(view, NOTE_INFO, "%s tried %s. Refused: %s", who.text, move,
                  json_text(message, "message"));
    else if (json_is(message, "type", "presence"))
        take_presence(view, seat, json_bool(message, "present"), json_bool(message, "left"),
                      json_count(message, "grace_ms"));
    else if (json_is(message, "type", "chat"))
        take_chat_line(view, message);
    else if (json_is(message, "offer", view->stage == STAGE_OVER ? "rematch" : "draw") &&
             !view->match.offers[seat - 1])
        take_offer(view, seat);
}
