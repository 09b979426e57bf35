/* The steps of games in play. All those of one commit share a row, so a move costs a few bytes of
 * an append. An entry is the match, the offset in that game's steps, and a run of new bytes; one
 * that the game's own row already holds is known by its offset, and skipped. */
#include <stdlib.h>

#include "common/base/varint.h"
#include "server/store/tables.h"

static void add_steps(Storage *storage, const GameRecord *game, size_t offset, int64_t epoch) {
    Store *store = store_of(storage);
    store->journal_epoch = epoch;
    varint_add(&store->journal, game->match);
    varint_add(&store->journal, offset);
    varint_add_run(&store->journal, (Span){game->steps.data + offset, game->steps.size - offset});
}

void journal_flush(Store *store) {
    if (!store->journal.size) return;
    SQL_WRITE(store, "INSERT INTO journal (epoch, entries) VALUES (?, ?)",
              INT(store->journal_epoch), BLOB(store->journal.data, store->journal.size));
    buf_truncate(&store->journal, 0);
}

static void drop_steps(Storage *storage, int64_t before_epoch) {
    SQL_WRITE(store_of(storage), "DELETE FROM journal WHERE epoch < ?", INT(before_epoch));
}

static int compare_match(const void *match, const void *room) {
    int64_t wanted = *(const int64_t *)match, found = ((const StoredRoom *)room)->game.match;
    return (wanted > found) - (wanted < found);
}

bool journal_apply(Span entries, StoredRoom *rooms, size_t count) {
    while (entries.size) {
        int64_t match, offset;
        Span bytes;
        if (!varint_take(&entries, &match) || !varint_take(&entries, &offset) ||
            !varint_take_run(&entries, &bytes))
            return false;
        StoredRoom *room = bsearch(&match, rooms, count, sizeof *rooms, compare_match);
        if (!room || (size_t)offset < room->game.steps.size) continue;
        if ((size_t)offset > room->game.steps.size) return false;
        buf_add(&room->game.steps, bytes.data, bytes.size);
    }
    return true;
}

void journal_attach(Storage *storage) {
    storage->add_steps = add_steps;
    storage->drop_steps = drop_steps;
}
