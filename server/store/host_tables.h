/* The tables of ratings and tournaments. */
#pragma once

#include "server/store/sql.h"

void host_tables_create(Sql *sql);
/* Fills in storage->host. */
void host_tables_attach(Storage *storage);

/* Fills the new tables from those of format 1, each of which is now called v1_NAME. */
void host_tables_migrate_v1(Sql *sql);
