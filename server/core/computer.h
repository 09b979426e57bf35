/* The computer as a room's second player. It thinks in jobs, one at a time for each opponent, so
 * that somebody with a thousand games cannot keep the others waiting. */
#pragma once

#include "server/core/room.h"

void computer_sit(Room *room, int seat, Level level);
/* Asks for the table if the room's computer needs it. For any room. */
void computer_prepare(Core *core, Room *room);
/* It is the computer's turn. */
void computer_prompt(Core *core, Room *room);
/* The table is ready, or cannot be had, which aborts the games that need it. */
void computer_table_changed(Core *core);

void computer_forget_room(Room *room);
void computer_forget_player(Player *player);
