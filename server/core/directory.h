/* The unfinished rooms in order of match, so that finding one or listing a page visits no others.
 */
#pragma once

#include "server/core/room.h"

/* A room is added after all with lower matches, and updated when its game starts. */
void directory_add(Directory *directory, Room *room);
void directory_update(Directory *directory, const Room *room);
void directory_remove(Directory *directory, const Room *room);
void directory_free(Directory *directory);

/* NULL if there is none. */
Room *directory_find(const Directory *directory, int64_t match);

/* Public rooms stand on a shelf for their game and status. A set of shelves has a bit for each. */
unsigned directory_shelf(const Game *game, RoomStatus status);
size_t directory_count(const Directory *directory, unsigned shelves);
/* The first room on the shelves with a later match, or NULL. */
const Room *directory_next(const Directory *directory, unsigned shelves, int64_t after);
