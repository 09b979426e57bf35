#include "server/core/seeks.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEY_SIZE = 64 };

struct SeekQueue {
    List rooms;
    char key[KEY_SIZE];
};

static SeekQueue *find_queue(const Core *core, const Terms *terms, char key[KEY_SIZE]) {
    snprintf(key, KEY_SIZE, "%s %" PRId64 " %" PRId64, terms->game->name, terms->clock.initial_ms,
             terms->clock.increment_ms);
    return map_get(&core->seeks, key);
}

Room *seeks_find(const Core *core, const Terms *terms, const Player *seeker) {
    char key[KEY_SIZE];
    SeekQueue *queue = find_queue(core, terms, key);
    Room *room = queue ? LIST_ITEM(queue->rooms.first, Room, seek_link) : NULL;
    return room && !room_seat_of(room, seeker) ? room : NULL;
}

void seeks_add(Core *core, Room *room) {
    char key[KEY_SIZE];
    room->seek = find_queue(core, &room->game.terms, key);
    if (!room->seek) {
        room->seek = mem_alloc(sizeof *room->seek);
        memcpy(room->seek->key, key, sizeof key);
        map_add(&core->seeks, room->seek->key, room->seek);
    }
    list_append(&room->seek->rooms, &room->seek_link);
}

void seeks_remove(Core *core, Room *room) {
    SeekQueue *queue = room->seek;
    if (!queue) return;
    room->seek = NULL;
    list_remove(&queue->rooms, &room->seek_link);
    if (queue->rooms.count) return;
    map_remove(&core->seeks, queue->key);
    free(queue);
}
