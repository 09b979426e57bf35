/* The rooms that are open, as a log of what happened to them. The entries of one commit share a
 * row, so a commit appends to a few pages however many games it touches.
 *
 * An entry is its kind, its match and an offset, as varints, and a run of bytes. */
#include <stdlib.h>

#include "common/base/varint.h"
#include "server/store/tables.h"

enum { FULL_ROW_BYTES = 100 * 1000 }; /* so that saving every room takes little memory */

typedef enum {
    ENTRY_ROOM,  /* the whole room, which outdates the match's earlier entries */
    ENTRY_STEPS, /* more of the game's steps, from the offset on */
    ENTRY_CLOSED,
} EntryKind;

typedef struct {
    int64_t kind, match, offset;
    Span bytes;
} Entry;

static void add_entry(Store *store, Entry entry) {
    varint_add(&store->journal, entry.kind);
    varint_add(&store->journal, entry.match);
    varint_add(&store->journal, entry.offset);
    varint_add_run(&store->journal, entry.bytes);
    if (store->journal.size > FULL_ROW_BYTES) journal_flush(store);
}

static void save_room(Storage *storage, const GameRecord *game, const RoomNotes *notes,
                      const bool seated[2]) {
    Store *store = store_of(storage);
    buf_truncate(&store->scratch, 0);
    rooms_write(&store->scratch, game, notes, seated);
    add_entry(store,
              (Entry){ENTRY_ROOM, game->match, 0, {store->scratch.data, store->scratch.size}});
}

static void add_steps(Storage *storage, const GameRecord *game, size_t offset) {
    Span bytes = {game->steps.data + offset, game->steps.size - offset};
    add_entry(store_of(storage), (Entry){ENTRY_STEPS, game->match, (int64_t)offset, bytes});
}

static void drop_room(Storage *storage, const GameRecord *game) {
    add_entry(store_of(storage), (Entry){ENTRY_CLOSED, game->match});
}

void journal_flush(Store *store) {
    if (!store->journal.size) return;
    SQL_WRITE(store, "INSERT INTO journal (entries) VALUES (?)",
              BLOB(store->journal.data, store->journal.size));
    buf_free(&store->journal);
}

static void begin_epoch(Storage *storage) {
    Store *store = store_of(storage);
    SQL_WRITE(store, "DELETE FROM journal WHERE id <= ?", INT(store->last_old_row));
    store->last_old_row = SQL_NUMBER(store, "SELECT max(id) FROM journal");
}

static int by_match_and_age(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    if (first->match != second->match) return first->match < second->match ? -1 : 1;
    return (first->bytes.data > second->bytes.data) - (first->bytes.data < second->bytes.data);
}

/* Adds the room, if it is open, that one match's entries describe. */
static bool rebuild(const Entry *first, const Entry *end, Buf *rooms) {
    const Entry *base = end - 1;
    while (base > first && base->kind == ENTRY_STEPS) base--;
    if (base->kind != ENTRY_ROOM) return base->kind == ENTRY_CLOSED;
    StoredRoom room;
    if (!rooms_read(base->bytes, &room)) return false;
    const Entry *entry = base + 1;
    for (; entry < end && (size_t)entry->offset == room.game.steps.size; entry++)
        buf_add(&room.game.steps, entry->bytes.data, entry->bytes.size);
    buf_add(rooms, &room, sizeof room);
    return entry == end && room.game.match == base->match;
}

bool journal_read(Span journal, StoredRoom **rooms, size_t *count) {
    Buf parsed = {0}, open = {0};
    bool sound = true;
    for (Entry entry; sound && journal.size;) {
        sound = varint_take(&journal, &entry.kind) && varint_take(&journal, &entry.match) &&
                varint_take(&journal, &entry.offset) && varint_take_run(&journal, &entry.bytes);
        if (sound) buf_add(&parsed, &entry, sizeof entry);
    }
    Entry *entries = (Entry *)parsed.data;
    size_t total = parsed.size / sizeof(Entry);
    if (total) qsort(entries, total, sizeof(Entry), by_match_and_age);
    for (size_t first = 0, end = 0; sound && first < total; first = end) {
        while (end < total && entries[end].match == entries[first].match) end++;
        sound = rebuild(entries + first, entries + end, &open);
    }
    buf_free(&parsed);
    *rooms = (StoredRoom *)open.data;
    *count = open.size / sizeof(StoredRoom);
    while (!sound && *count) record_free(&(*rooms)[--*count].game);
    return sound;
}

/* A failure gives no rooms, and is what the next commit reports. */
static StoredRoom *load_rooms(Storage *storage, size_t *count) {
    Store *store = store_of(storage);
    Buf journal = {0};
    SQL_EACH(row, store, "SELECT entries FROM journal ORDER BY id") {
        Span entries = sql_blob(row, 0);
        buf_add(&journal, entries.data, entries.size);
    }
    StoredRoom *rooms;
    if (!journal_read((Span){journal.data, store->failed ? 0 : journal.size}, &rooms, count))
        sql_damaged(store, "the journal of open rooms cannot be read");
    buf_free(&journal);
    return rooms;
}

static int64_t last_match(Storage *storage) {
    return SQL_NUMBER(store_of(storage), "SELECT value FROM counters WHERE name = 'match'");
}

static void save_last_match(Storage *storage, int64_t match) {
    SQL_WRITE(store_of(storage), "REPLACE INTO counters VALUES ('match', ?)", INT(match));
}

void journal_attach(Storage *storage) {
    storage->last_match = last_match;
    storage->save_last_match = save_last_match;
    storage->load_rooms = load_rooms;
    storage->save_room = save_room;
    storage->add_steps = add_steps;
    storage->drop_room = drop_room;
    storage->begin_epoch = begin_epoch;
}
