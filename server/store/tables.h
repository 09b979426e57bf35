/* The parts of the store, each of which fills in its share of the Storage interface. */
#pragma once

#include "server/store/sql.h"

/* schema.c: checks the database and brings it to this version. */
void schema_prepare(Store *store);

void accounts_attach(Storage *storage);
void archive_attach(Storage *storage);
void backup_attach(Storage *storage);
void members_attach(Storage *storage);
void rooms_attach(Storage *storage);
void tournaments_attach(Storage *storage);

/* games.c. A query for games_read starts with GAME_COLUMNS. */
#define GAME_COLUMNS                                                                               \
    "match, code, game, start, move_limit, initial_ms, increment_ms, private, tournament, "        \
    "refusal_limit, id1, name1, id2, name2, steps, winner, reason, started_at, ended_at"
enum { GAME_COLUMN_COUNT = 19 };
/* The caller frees the game, unless the row was damaged, which gives false. */
bool games_read(Store *store, sqlite3_stmt *row, GameRecord *game);
void games_write(Store *store, const GameRecord *game);

/* journal.c */
void journal_attach(Storage *storage);
void journal_flush(Store *store);
/* Adds one journal row's steps to the rooms, which are in order of match. False for damage. */
bool journal_apply(Span entries, StoredRoom *rooms, size_t count);
