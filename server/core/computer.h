/* The computer as a room's second player. It thinks in jobs, one at a time for each opponent, so
 * that somebody with a thousand games cannot keep the others waiting. */
#pragma once

#include "server/core/state.h"

void computer_sit(Room *room, int seat, Level level);
/* Makes jobs of the moves that it owes. */
void computer_submit_jobs(Core *core);
/* The game's table is ready, or cannot be had, which aborts the games that need it. */
void computer_table_changed(Core *core, const Game *game);
/* The level that the computer's name tells, for a game from the archive. */
Level computer_level_in(const Room *room);

/* Such a computer's moves would be advice, so they wait while its opponent is in a tournament game.
 */
static inline bool computer_is_strong(Level level) { return level > LEVEL_EASY; }
