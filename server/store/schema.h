/* The database's layout, which docs/storage.md explains. */
#pragma once

#include "server/store/sql.h"

/* Checks the database, and creates or migrates its tables in one transaction. Adds lines for the
 * host to `notes`. */
void schema_prepare(Sql *sql, Buf *notes);
