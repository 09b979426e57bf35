/* For the tests of values and computer players. */
#pragma once

#include "common/ai/table.h"
#include "common/games/list.h"
#include "tests/support/test.h"

/* The game's table in the user's cache, built if need be; or NULL if it needs none. It stays open
 * until the program ends. */
const Table *shared_table(const Game *game);

/* The address of a game's usual start, which lasts as long as the enclosing block. */
#define START(game) ((Position[]){game_start(game)})

/* Fails the test unless the text is a start position. */
Position position_from(const Game *game, const char *text);
