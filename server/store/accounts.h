/* The table of accounts. */
#pragma once

#include "server/store/sql.h"

/* Fills in the Storage's calls about accounts. */
void accounts_attach(Storage *storage);

/* Sets the server's `registered` and `idle_guests`. */
void accounts_load(Sql *sql, StoredServer *server);
/* False if there is no such account. */
bool accounts_name(Sql *sql, int64_t id, char name[NAME_SIZE]);
