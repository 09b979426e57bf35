/* The parts of the store, each of which fills in its share of the Storage interface. */
#pragma once

#include "server/store/sql.h"

/* schema.c: checks the database and brings it to this version. */
void schema_prepare(Store *store);

void accounts_attach(Storage *storage);
void archive_attach(Storage *storage);
void backup_attach(Storage *storage);
void members_attach(Storage *storage);
void tournaments_attach(Storage *storage);

/* games.c and rooms.c. Written values borrow from the game and from `start`. Reading gives false
 * for damage; otherwise the caller frees the game. */
enum { GAME_COLUMNS = 19 };
void games_write(const GameRecord *game, SqlValue *values, char start[POSITION_TEXT_SIZE]);
bool games_read(const SqlValue *values, GameRecord *game);
void rooms_write(Buf *out, const GameRecord *game, const RoomNotes *notes, const bool seated[2]);
bool rooms_read(Span bytes, StoredRoom *room);

/* fixtures.c. Reading adds a page's fixtures to the tournament, and gives false for damage. */
void fixtures_write(Buf *out, const Tournament *tournament, int page);
bool fixtures_read(Span bytes, Tournament *tournament);

/* journal.c */
void journal_attach(Storage *storage);
void journal_flush(Store *store);
/* The rooms that the journal's rows, joined, leave open, as load_rooms gives them. False, with no
 * rooms, for damage. */
bool journal_read(Span journal, StoredRoom **rooms, size_t *count);
