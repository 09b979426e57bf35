/* The solved table, for a command that can wait for it. */
#pragma once

#include "common/ai/table.h"

/* table_obtain that says on standard error when it has to build, with a progress bar on a terminal.
 * Call it before taking over the screen. Reports a failure and returns NULL; the caller passes the
 * result to table_close. */
Table *solved_table(void);

/* The same with options; their `progress` and `context` are ignored. */
Table *solved_table_with(TableOptions options);

/* Sets *table by solved_table if the game needs one and it is still NULL. False on failure. */
bool solved_table_for(const Game *game, Table **table);
