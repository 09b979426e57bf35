/* Entering, leaving and looking at rooms. */
#include "common/base/text.h"
#include "proto/names.h"
#include "proto/writer.h"
#include "server/core/announce.h"
#include "server/core/capacity.h"
#include "server/core/commands.h"
#include "server/core/computer.h"
#include "server/core/describe.h"
#include "server/core/directory.h"
#include "server/core/lookup.h"
#include "server/core/seeks.h"

enum { MOST_RETURNS = 10 }; /* to a finished game, after leaving it */

static void reply_joined(Session *session, const Room *room, int seat) {
    Buf *out = session_reply(session, "joined");
    write_text(out, "room", room->game.code);
    write_int(out, "seat", seat);
    session_reply_end(session);
}

/* Seats the session's player, and starts the game if that fills the room. */
static void enter(Session *session, Room *room, int seat) {
    Watch *watch = room_watch_of(room, session);
    if (watch) room_unwatch(watch);
    room_sit(session->core, room, seat, session->player);
    reply_joined(session, room, seat);
    if (room_status(room) == ROOM_WAITING && room->game.players[seat_other(seat) - 1].name)
        room_start(session->core, room);
    else
        announce_state_to(session, room);
}

static Terms read_terms(Request *request) {
    const Game *game = request_game(request, game_list[0]);
    return (Terms){game, game->start, game->move_limit, request_clock(request)};
}

static const char *read_new_code(Request *request) {
    const char *code = request_text(request, "room");
    const char *fault = code ? names_room_fault(code) : NULL;
    if (fault) request_refuse(request, ERROR_BAD_REQUEST, "%s", fault);
    return code;
}

/* A finished room where nobody else is connected gives up its code, so that friends can use the
 * same one again at once. */
static bool is_spent(const Room *room, const Session *asker) {
    const Session *first = seat_session(&room->seats[0]), *second = seat_session(&room->seats[1]);
    return room_status(room) == ROOM_OVER && (!first || first == asker) &&
           (!second || second == asker);
}

void handle_create(Session *session, Request *request) {
    Core *core = session->core;
    Terms terms = read_terms(request);
    terms.move_limit = request_int(request, "move_limit", 1, GAME_MAX_PLIES, terms.move_limit);
    terms.is_private = request_bool(request, "private");
    int seat = request_int(request, "seat", 1, 2, 1);
    const char *code = read_new_code(request), *start = request_text(request, "position");
    const char *opponent = request_text(request, "opponent");
    Fault fault;
    if (start && !game_read_start(terms.game, start, &terms.start, &fault))
        request_refuse(request, ERROR_BAD_POSITION, "A game cannot start from that position: %s.",
                       fault.text);
    Level level = LEVEL_RANDOM;
    if (opponent && !level_find(opponent, &level))
        request_refuse(request, ERROR_BAD_REQUEST, "\"opponent\" must be " LEVEL_NAMES ".");
    Room *earlier = code ? map_get(&core->rooms_by_code, code) : NULL;
    if (earlier && !is_spent(earlier, session))
        request_refuse(request, ERROR_ROOM_EXISTS,
                       "Room %s exists. Join it, or choose another code.", earlier->game.code);
    capacity_check_player(session->player, request);
    capacity_make_room(core, session->player, request);
    if (request->error) return;

    if (earlier) {
        Seat *own = room_seat_of(earlier, session->player);
        bool closes = own && !seat_opposite(own)->player;
        if (own) room_leave(core, own); /* so that no `closed` comes for the code just asked for */
        if (!closes) room_close(core, earlier);
    }
    if (code) lookup_forgive(session, code);
    Room *room = room_open(core, code, &terms);
    if (opponent) computer_sit(room, seat_other(seat), level);
    enter(session, room, seat);
}

/* The seat that a player may take: the empty one, or the one that they left after the game. */
static int open_seat(const Room *room, const Player *player) {
    for (int i = 0; i < 2; i++) {
        const Sitter *sitter = &room->game.players[i];
        if (!sitter->name || sitter->id == player->account.id) return i + 1;
    }
    return 0;
}

void handle_join(Session *session, Request *request) {
    request_need(request, "room");
    Room *room = lookup_room(session, request);
    if (!room) return;
    const Seat *own = room_seat_of(room, session->player);
    int seat = own ? seat_number(own) : open_seat(room, session->player);
    /* Each coming and going is pushed to the opponent, so there is an end to it. */
    if (!own && room->returns >= MOST_RETURNS) seat = 0;
    if (is_spent(room, session) && !own)
        request_refuse(request, ERROR_NO_SUCH_ROOM,
                       "The game in room %s is over and its players have gone. Create it anew.",
                       room->game.code);
    if (!seat)
        request_refuse(request, ERROR_ROOM_FULL,
                       "Room %s has both its players. Watch it, or use another code.",
                       room->game.code);
    if (!own) capacity_check_player(session->player, request);
    if (request->error) return;
    if (own) {
        reply_joined(session, room, seat);
        announce_state_to(session, room);
        return;
    }
    enter(session, room, seat);
    if (room_status(room) != ROOM_OVER) return;
    room->returns++;
    announce_presence(session->core, room_seat(room, seat), false);
}

void handle_seek(Session *session, Request *request) {
    Core *core = session->core;
    Terms terms = read_terms(request);
    Room *room = seeks_find(core, &terms, session->player);
    capacity_check_player(session->player, request);
    if (!room) capacity_make_room(core, session->player, request);
    if (request->error) return;
    if (!room) {
        room = room_open(core, NULL, &terms);
        seeks_add(core, room);
    }
    enter(session, room, open_seat(room, session->player));
}

void handle_watch(Session *session, Request *request) {
    request_need(request, "room");
    Room *room = lookup_room(session, request);
    if (!room) return;
    bool fresh = !room_watch_of(room, session);
    if (room_seat_of(room, session->player))
        request_refuse(request, ERROR_NOT_ALLOWED,
                       "You are a player in room %s, and see it already.", room->game.code);
    if (fresh && room->watches.count >= LIMIT_SPECTATORS)
        request_refuse(request, ERROR_LIMIT_REACHED, "That room has its limit of %d spectators.",
                       LIMIT_SPECTATORS);
    if (fresh && session->watches.count >= LIMIT_PLAYER_ROOMS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "You are watching the limit of %d rooms. Leave one first.",
                       LIMIT_PLAYER_ROOMS);
    if (request->error) return;
    if (fresh) room_watch(room, session);
    reply_joined(session, room, 0);
    announce_state_to(session, room);
}

void handle_leave(Session *session, Request *request) {
    Room *room = lookup_room(session, request);
    if (!room) return;
    Seat *seat = room_seat_of(room, session->player);
    Watch *watch = room_watch_of(room, session);
    if (!seat && !watch) {
        request_refuse(request, ERROR_NOT_SEATED, "You are not in room %s.", room->game.code);
        return;
    }
    session_reply_ok(session);
    if (seat)
        room_leave(session->core, seat);
    else
        room_unwatch(watch);
}

void handle_state(Session *session, Request *request) {
    const Room *room = lookup_room(session, request);
    if (!room) return;
    describe_state(session_reply(session, "state"), session->core, room);
    session_reply_end(session);
}

void handle_details(Session *session, Request *request) {
    const Room *room = lookup_room(session, request);
    if (!room) return;
    describe_details(session_reply(session, "details"), room);
    session_reply_end(session);
}

static unsigned read_shelves(Request *request) {
    const Game *game = request_game(request, NULL);
    const char *status = request_text(request, "status");
    unsigned shelves = 0;
    for (int i = 0; i < GAME_COUNT; i++) {
        if (game && game != game_list[i]) continue;
        if (!status || text_same(status, "waiting"))
            shelves |= directory_shelf(game_list[i], ROOM_WAITING);
        if (!status || text_same(status, "playing"))
            shelves |= directory_shelf(game_list[i], ROOM_PLAYING);
    }
    if (!shelves)
        request_refuse(request, ERROR_BAD_REQUEST, "\"status\" must be waiting or playing.");
    return shelves;
}

void handle_list(Session *session, Request *request) {
    const Directory *directory = &session->core->directory;
    unsigned shelves = read_shelves(request);
    int64_t places = request_int(request, "limit", 1, LIMIT_PAGE, DEFAULT_PAGE);
    int64_t after = request_int(request, "after", 0, INT64_MAX, 0);
    if (request->error) return;
    Buf *out = session_reply(session, "rooms");
    write_array(out, "rooms");
    const Room *room;
    while ((room = directory_next(directory, shelves, after)) && places--) {
        write_object(out, NULL);
        describe_listing(out, room);
        write_object_end(out);
        after = room->game.match;
    }
    write_array_end(out);
    write_int(out, "total", (int64_t)directory_count(directory, shelves));
    describe_unless_zero(out, "next", room ? after : 0);
    session_reply_end(session);
}
