/* Rooms that wait for any opponent, queued by game and clock. Two players with the same wish pair
 * at once, so all the rooms of one queue are one player's. */
#pragma once

#include "server/core/room.h"

/* The oldest room that another player opened for these terms, or NULL. */
Room *seeks_find(const Core *core, const Terms *terms, const Player *seeker);
void seeks_add(Core *core, Room *room);
/* Does nothing to a room that is in no queue. */
void seeks_remove(Core *core, Room *room);
