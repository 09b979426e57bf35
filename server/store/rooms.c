/* The rooms that are open: all that a restart reads. */
#include "server/store/tables.h"

static int64_t last_match(Storage *storage) {
    return SQL_NUMBER(store_of(storage), "SELECT value FROM counters WHERE name = 'match'");
}

static void save_last_match(Storage *storage, int64_t match) {
    SQL_WRITE(store_of(storage), "REPLACE INTO counters VALUES ('match', ?)", INT(match));
}

static void save_room(Storage *storage, const GameRecord *game, const RoomNotes *notes,
                      const bool seated[2]) {
    Store *store = store_of(storage);
    if (!game->result.reason) games_write(store, game);
    SQL_WRITE(store, "REPLACE INTO rooms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", INT(game->match),
              INT(notes->score[0]), INT(notes->score[1]), INT(notes->score[2]),
              INT(notes->computer_seat),
              TEXT(notes->computer_seat ? level_name(notes->level) : NULL), INT(notes->offers[0]),
              INT(notes->offers[1]), INT(seated[0]), INT(seated[1]));
}

static void drop_room(Storage *storage, const GameRecord *game) {
    Store *store = store_of(storage);
    SQL_WRITE(store, "DELETE FROM rooms WHERE match = ?", INT(game->match));
    if (!game->result.reason)
        SQL_WRITE(store, "DELETE FROM games WHERE match = ?", INT(game->match));
}

static bool read_room(Store *store, sqlite3_stmt *row, StoredRoom *room) {
    enum { WINS = GAME_COLUMN_COUNT, COMPUTER = WINS + 3, LEVEL, OFFERS, SEATED = OFFERS + 2 };
    RoomNotes *notes = &room->notes;
    *notes = (RoomNotes){.computer_seat = sql_int(row, COMPUTER)};
    for (int i = 0; i < 3; i++) notes->score[i] = sql_int(row, WINS + i);
    for (int i = 0; i < 2; i++) {
        notes->offers[i] = sql_int(row, OFFERS + i);
        room->seated[i] = sql_int(row, SEATED + i);
    }
    if (notes->computer_seat < 0 || notes->computer_seat > 2 ||
        (notes->computer_seat && !level_find(sql_text(row, LEVEL), &notes->level))) {
        sql_damaged(store, "a room cannot be read");
        return false;
    }
    return games_read(store, row, &room->game);
}

static StoredRoom *load_rooms(Storage *storage, size_t *count) {
    Store *store = store_of(storage);
    size_t total = (size_t)SQL_NUMBER(store, "SELECT count(*) FROM rooms");
    StoredRoom *rooms = mem_alloc(total * sizeof *rooms);
    *count = 0;
    SQL_EACH(row, store,
             "SELECT " GAME_COLUMNS
             ", wins1, wins2, draws, computer_seat, level, offer1, offer2, seated1, seated2 "
             "FROM rooms LEFT JOIN games USING (match) ORDER BY match") {
        if (*count < total && read_room(store, row, &rooms[*count])) ++*count;
    }
    SQL_EACH(row, store, "SELECT entries FROM journal ORDER BY id") {
        if (!journal_apply(sql_blob(row, 0), rooms, *count))
            sql_damaged(store, "the journal of moves cannot be read");
    }
    /* The failure itself is what the next commit reports. */
    while (store->failed && *count) record_free(&rooms[--*count].game);
    return rooms;
}

void rooms_attach(Storage *storage) {
    storage->last_match = last_match;
    storage->save_last_match = save_last_match;
    storage->load_rooms = load_rooms;
    storage->save_room = save_room;
    storage->drop_room = drop_room;
}
