/* The solved Tic-Tac-Two table: found in the user's cache folder, or built there on first need. An
 * open table never changes, so any number of threads may read it. Its holder calls table_close. */
#pragma once

#include "common/rules/game.h"

typedef struct Table Table;

/* {0} gives the defaults. */
typedef struct {
    const char *folder; /* NULL: $XDG_CACHE_HOME/tictactwo */
    int threads;        /* 0: one for each core */
    bool background;    /* build at a low priority, as a server does beside its games */
    bool rebuild;       /* build even if a sound table is there */

    /* Called on the caller's thread about ten times a second, and only while the table is being
     * built, here or by another process. `percent` is 0-99 and never falls. Returning false
     * cancels. */
    bool (*progress)(void *context, int percent);
    void *context;
} TableOptions;

/* Whether exact values of this game come from the table. If not, pass NULL wherever one is asked
 * for. */
static inline bool table_needed(const Game *game) { return game == &game_tictactwo; }

/* Maps and checks the file; NULL if it is missing, damaged or of another version. */
Table *table_open(const char *folder, Fault *fault);

/* table_open, or else builds the table and saves it; if another process is building it, waits for
 * that one. Blocks until then. NULL if it was cancelled or memory is short. */
Table *table_obtain(const TableOptions *options, Fault *fault);

/* Where the table's file is, or NULL if it could not be saved and lives only in memory. */
const char *table_path(const Table *table);
/* Something that its user should hear (it replaced a damaged file, it could not be saved), or
 * NULL. */
const char *table_warning(const Table *table);

/* The stored value of an unfinished position, as if no slide were barred. value.h has the rest. */
int table_value(const Table *table, const Position *position);

/* Accepts NULL. */
void table_close(Table *table);
