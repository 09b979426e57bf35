/* The limits on rooms. When the server is full, the cost falls on whoever filled it. */
#pragma once

#include "server/core/room.h"

/* Refuses the request unless the player may sit in one more unfinished room. */
void capacity_check_player(const Player *player, Request *request);

/* Refuses the request unless the server can have one more unfinished room, for which it may close a
 * waiting one. Does nothing for a request that is already refused. */
void capacity_make_room(Core *core, const Player *asker, Request *request);

/* A bot may go on to its next game without leaving. This closes older finished rooms to keep within
 * the limits, after `newest` has finished. */
void capacity_shed_finished(Core *core, const Room *newest);
