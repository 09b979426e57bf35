/* For the tests of values and computer players. */
#pragma once

#include "common/ai/table.h"
#include "tests/support/test.h"

/* The table in the user's cache, built if need be. It stays open until the program ends. */
const Table *shared_table(void);

/* Fails the test unless the text is a start position. */
Position position_from(const Game *game, const char *text);
