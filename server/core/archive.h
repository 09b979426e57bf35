/* Finished games, for requests that name one by its `match`. */
#pragma once

#include "server/core/session.h"

/* Loads and replays the game if the session may see it; the caller then frees it. Otherwise refuses
 * the request. */
bool archive_load(Session *session, Request *request, GameRecord *game, Replay *replay);
