/* The server's data folder: one SQLite database, committed with synchronous=FULL, behind the
 * core's Storage interface. */
#pragma once

#include "server/core/core.h"

#define STORE_FILE "tictactwo.db"

typedef struct Store Store;

/* Creates the folder and the database if need be, and brings an older database up to date. Refuses,
 * changing nothing, a folder that another server is using and a database that is damaged or from a
 * newer version. A NULL folder keeps everything in memory, for tests. */
Store *store_open(const char *folder, Fault *fault);

Storage *store_storage(Store *store);

/* Whatever is uncommitted is lost, as in a crash. Accepts NULL. */
void store_close(Store *store);
