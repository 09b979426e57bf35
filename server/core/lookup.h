/* Finds what a request's `room` field means. Each refuses the request when it gives NULL, and gives
 * NULL for a request that is already refused. */
#pragma once

#include "server/core/room.h"

/* The room with the code. With no code: the player's one unfinished room, or else the room last
 * watched or finished. */
Room *lookup_room(Session *session, Request *request);
/* The player's own seat there. */
Seat *lookup_seat(Session *session, Request *request);

/* For the host: the game that `match` names, private or not. One that has ended is read into
 * `stored`, which the caller frees. */
const GameRecord *lookup_match(Core *core, Request *request, GameRecord *stored);

/* Creating a room that was just looked for in vain shows that the look was no guess. */
void lookup_forgive(Session *session, const char *code);
