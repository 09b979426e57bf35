#include "server/core/capacity.h"

enum {
    FEW_ROOMS = 8,      /* more than a person has at once */
    MOST_EXAMINED = 64, /* rooms, in the search for one to close */
};

void capacity_check_player(const Player *player, Request *request) {
    if (player->playing.count >= LIMIT_PLAYER_ROOMS)
        request_refuse(request, ERROR_LIMIT_REACHED,
                       "%s is at the limit of %d unfinished rooms. Finish or leave one first.",
                       player->name, LIMIT_PLAYER_ROOMS);
}

/* Whether nobody is there, or only programs with many other rooms. */
static bool is_expendable(const Room *room) {
    for (const Seat *seat = room->seats; seat < room->seats + 2; seat++)
        if (seat_session(seat) &&
            seat->player->playing.count + seat->player->finished.count <= FEW_ROOMS)
            return false;
    return true;
}

void capacity_make_room(Core *core, const Player *asker, Request *request) {
    if (request->error || core->unfinished.count < LIMIT_ROOMS) return;
    ListLink *link = asker->playing.count < FEW_ROOMS ? core->unfinished.last : NULL;
    for (int examined = 0; link && examined < MOST_EXAMINED; examined++, link = link->previous) {
        Room *room = CONTAINER_OF(link, Room, link);
        if (room_status(room) != ROOM_WAITING || !is_expendable(room)) continue;
        room_close(core, room);
        return;
    }
    request_refuse(request, ERROR_LIMIT_REACHED,
                   "The server is at its limit of %d unfinished rooms. Try later.", LIMIT_ROOMS);
}

void capacity_shed_finished(Core *core, const Room *newest) {
    for (const Seat *seat = newest->seats; seat < newest->seats + 2; seat++)
        if (seat->player && seat->player->finished.count > LIMIT_PLAYER_FINISHED_ROOMS)
            room_close(core, CONTAINER_OF(seat->player->finished.first, Seat, link)->room);
    for (int examined = 0; core->finished.count > LIMIT_FINISHED_ROOMS; examined++) {
        Room *oldest = CONTAINER_OF(core->finished.first, Room, link);
        if (is_expendable(oldest) || examined == MOST_EXAMINED) {
            room_close(core, oldest);
        } else {
            list_remove(&core->finished, &oldest->link);
            list_append(&core->finished, &oldest->link);
        }
    }
}
