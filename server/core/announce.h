/* The pushes about a room, and who gets each. */
#pragma once

#include "server/core/room.h"

/* To the players and the spectators. */
void announce_state(Core *core, Room *room);
void announce_closed(Core *core, Room *room);
/* To the players. */
void announce_turn(Core *core, Room *room);
void announce_chat(Core *core, const Seat *from, const char *text);
/* To all in the room but the seat's own player. */
void announce_presence(Core *core, const Seat *seat, bool left);
void announce_offer(Core *core, const Seat *seat);

/* To one session alone. The turn is sent only if the room is playing. */
void announce_state_to(Session *session, const Room *room);
void announce_turn_to(const Seat *seat);

/* Answers the seat's move, and shows the opponent too if `shown`. */
void announce_rejection(const Seat *seat, const char *move, Refusal refusal, bool shown);
