#include "client/model/requests.h"

#include "proto/writer.h"

static void begin(Buf *out, const char *type, Asked id, const char *room) {
    write_message(out, type);
    write_int(out, "id", id);
    if (room && *room) write_text(out, "room", room);
}

void requests_add_plain(Buf *out, const char *type, Asked id, const char *room) {
    begin(out, type, id, room);
    write_message_end(out);
}

void requests_add_entry(Buf *out, const Setup *setup, Entry entry) {
    if (entry != ENTRY_SEEK && entry != ENTRY_CREATE) {
        requests_add_plain(out, entry == ENTRY_WATCH ? "watch" : "join", ASKED_ENTER, setup->room);
        return;
    }
    begin(out, entry == ENTRY_SEEK ? "seek" : "create", ASKED_ENTER,
          entry == ENTRY_SEEK ? NULL : setup->room);
    write_text(out, "game", setup_game(setup)->name);
    if (setup->clock.initial_ms) {
        write_object(out, "clock");
        write_int(out, "initial_ms", setup->clock.initial_ms);
        write_int(out, "increment_ms", setup->clock.increment_ms);
        write_object_end(out);
    }
    if (entry == ENTRY_CREATE) {
        if (setup->seat) write_int(out, "seat", setup->seat);
        if (setup->vs_computer) write_text(out, "opponent", level_name(setup->level));
        if (*setup->position) write_text(out, "position", setup->position);
        if (setup->move_limit) write_int(out, "move_limit", setup->move_limit);
        if (setup->is_private) write_bool(out, "private", true);
    }
    write_message_end(out);
}

void requests_add_action(Buf *out, const View *view, const Action *action) {
    static const char *const types[] = {
        [ACTION_MOVE] = "move", [ACTION_AGAIN] = "rematch", [ACTION_RESIGN] = "resign",
        [ACTION_DRAW] = "draw", [ACTION_HINT] = "hint",     [ACTION_SAY] = "chat",
    };
    CHECK(action->kind >= ACTION_MOVE && action->kind <= ACTION_SAY);
    begin(out, types[action->kind], ASKED_ACTION, view->room);
    if (action->kind == ACTION_SAY) write_text(out, "text", action->text);
    if (action->kind == ACTION_MOVE) {
        write_text(out, "move", action->text);
        write_int(out, "ply", view->ply);
        write_int(out, "match", view->match);
    }
    write_message_end(out);
}

void requests_add_record(Buf *out, int64_t match) {
    begin(out, "record", ASKED_RECORD, NULL);
    write_int(out, "match", match);
    write_message_end(out);
}

void requests_add_lobby(Buf *out) {
    for (Asked id = ASKED_WAITING_ROOMS; id <= ASKED_PLAYING_ROOMS; id++) {
        begin(out, "list", id, NULL);
        write_text(out, "status", id == ASKED_WAITING_ROOMS ? "waiting" : "playing");
        write_int(out, "limit", DEFAULT_PAGE);
        write_message_end(out);
    }
}
