#include "server/core/lookup.h"

#include <inttypes.h>

#include "server/core/directory.h"

enum { MINUTE_MS = 60 * 1000 };

static Room *usual_room(const Session *session, Request *request) {
    const Player *player = session->player;
    if (player->playing.count == 1) return CONTAINER_OF(player->playing.first, Seat, link)->room;
    if (player->playing.count)
        request_refuse(request, ERROR_BAD_REQUEST,
                       "You have %zu unfinished games: add \"room\" to say which.",
                       player->playing.count);
    else if (player->finished.count)
        return CONTAINER_OF(player->finished.last, Seat, link)->room;
    else if (session->watches.count)
        return CONTAINER_OF(session->watches.last, Watch, session_link)->room;
    request_refuse(request, ERROR_NOT_SEATED,
                   "You are in no room. Send create, join or seek first.");
    return NULL;
}

/* Past the limit on guesses, a private room and a missing one get the same answer. Public rooms and
 * one's own stay open, so one guesser cannot lock out a class behind the same address. */
static Room *coded_room(Session *session, Request *request, const char *code) {
    Core *core = session->core;
    Room *room = map_get(&core->rooms_by_code, code);
    if (room && (!room->game.terms.is_private || session->is_admin ||
                 room_seat_of(room, session->player) || room_watch_of(room, session)))
        return room;
    Allowance *own = &session->code_guesses, *shared = &session->group->code_guesses;
    if (!allowance_left(core, own, LIMIT_CODE_GUESSES, MINUTE_MS) ||
        !allowance_left(core, shared, LIMIT_ADDRESS_CODE_GUESSES, MINUTE_MS)) {
        request_refuse(request, ERROR_TOO_MANY_GUESSES,
                       "Too many room codes that do not exist. Wait a minute.");
        return NULL;
    }
    if (room) return room;
    own->used++;
    shared->used++;
    session->missed_code = map_hash(core->seeks.seed, code);
    request_refuse(request, ERROR_NO_SUCH_ROOM,
                   "There is no room %.40s. Check the code, or create it.", code);
    return NULL;
}

void lookup_forgive(Session *session, const char *code) {
    if (session->missed_code != map_hash(session->core->seeks.seed, code)) return;
    session->missed_code = 0;
    session->code_guesses.used--;
    session->group->code_guesses.used--;
}

Room *lookup_room(Session *session, Request *request) {
    const char *code = request_text(request, "room");
    if (request->error) return NULL;
    return code ? coded_room(session, request, code) : usual_room(session, request);
}

static Room *only_game_in_play(const Player *player) {
    Room *found = NULL;
    LIST_EACH(seat, &player->playing, Seat, link) {
        if (room_status(seat->room) == ROOM_WAITING) continue;
        if (found) return NULL;
        found = seat->room;
    }
    return found;
}

/* A move cannot be meant for a room that is still waiting, so a bot may seek ahead. */
Seat *lookup_seat(Session *session, Request *request) {
    bool unnamed = !request_text(request, "room") && !request->error;
    Room *room = unnamed ? only_game_in_play(session->player) : NULL;
    if (!room) room = lookup_room(session, request);
    Seat *seat = room ? room_seat_of(room, session->player) : NULL;
    if (room && !seat)
        request_refuse(request, ERROR_NOT_SEATED,
                       "You have no seat in room %s: only its players can do that.",
                       room->game.code);
    return seat;
}

const GameRecord *lookup_match(Core *core, Request *request, GameRecord *stored) {
    request_need(request, "match");
    int64_t match = request_int(request, "match", 0, INT64_MAX, 0);
    if (request->error) return NULL;
    if (core->storage->find_game(core->storage, match, stored)) return stored;
    const Room *room = directory_find(&core->directory, match);
    if (room) return &room->game;
    request_refuse(request, ERROR_NO_SUCH_MATCH, "There is no match %" PRId64 ".", match);
    return NULL;
}
