/* The tables of ratings and tournaments. */
#pragma once

#include "server/host/storage.h"
#include "server/store/sql.h"

extern const HostStorage host_tables;

/* What HostStorage.rate_game does. */
void host_tables_rate_game(Sql *sql, const Game *game, int64_t match, const int64_t accounts[2],
                           double points, int change);
