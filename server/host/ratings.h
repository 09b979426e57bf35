/* Elo ratings of registered players, one for each game. They live only in the storage. */
#pragma once

#include "server/core/room.h"
#include "server/host/storage.h"

/* Rates a game that has just ended, if it is one that counts. Returns what seat 1 gained. */
double ratings_note_result(Core *core, const Room *room);

/* Undoes a rated game. */
void ratings_take_back(Core *core, const Game *game, const char *first, const char *second,
                       double gain);
