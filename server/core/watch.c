/* Spectators: the links between sessions and the rooms that they watch. */
#include <stdlib.h>

#include "server/core/room.h"

Watch *room_watch_of(const Room *room, const Session *session) {
    LIST_EACH(watch, &room->watches, Watch, room_link) {
        if (watch->session == session) return watch;
    }
    return NULL;
}

void room_watch(Room *room, Session *session) {
    Watch *watch = mem_alloc(sizeof *watch);
    *watch = (Watch){session, room};
    list_append(&session->watches, &watch->session_link);
    list_append(&room->watches, &watch->room_link);
}

void room_unwatch(Watch *watch) {
    list_remove(&watch->session->watches, &watch->session_link);
    list_remove(&watch->room->watches, &watch->room_link);
    free(watch);
}

void room_unwatch_all(Session *session) {
    LIST_EACH(watch, &session->watches, Watch, session_link) room_unwatch(watch);
}
