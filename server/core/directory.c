#include "server/core/directory.h"

_Static_assert(DIRECTORY_SHELVES <= 8, "a room's shelf is a bit of one byte");

typedef struct {
    int64_t match;
    Room *room; /* NULL once removed */
} Entry;

static Entry *entries(const Directory *directory) { return (Entry *)directory->entries.data; }
static uint8_t *marks(const Directory *directory) { return (uint8_t *)directory->marks.data; }

static size_t first_after(const Directory *directory, int64_t match) {
    size_t low = 0, high = directory->marks.size;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (entries(directory)[middle].match <= match)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void shelve(Directory *directory, size_t index, unsigned shelf) {
    uint8_t *mark = &marks(directory)[index];
    if (*mark) directory->counts[__builtin_ctz(*mark)]--;
    if (shelf) directory->counts[__builtin_ctz(shelf)]++;
    *mark = (uint8_t)shelf;
}

static void compact(Directory *directory) {
    size_t kept = 0;
    for (size_t i = 0; i < directory->marks.size; i++) {
        if (!entries(directory)[i].room) continue;
        entries(directory)[kept] = entries(directory)[i];
        marks(directory)[kept++] = marks(directory)[i];
    }
    buf_truncate(&directory->entries, kept * sizeof(Entry));
    buf_truncate(&directory->marks, kept);
    directory->removed = 0;
}

void directory_add(Directory *directory, Room *room) {
    buf_add(&directory->entries, &(Entry){room->game.match, room}, sizeof(Entry));
    buf_add_char(&directory->marks, 0);
    directory_update(directory, room);
}

void directory_update(Directory *directory, const Room *room) {
    const Terms *terms = &room->game.terms;
    shelve(directory, first_after(directory, room->game.match) - 1,
           terms->is_private ? 0 : directory_shelf(terms->game, room_status(room)));
}

void directory_remove(Directory *directory, const Room *room) {
    size_t index = first_after(directory, room->game.match) - 1;
    CHECK(entries(directory)[index].room == room);
    shelve(directory, index, 0);
    entries(directory)[index].room = NULL;
    if (++directory->removed > directory->marks.size / 2) compact(directory);
}

void directory_free(Directory *directory) {
    buf_free(&directory->entries);
    buf_free(&directory->marks);
}

Room *directory_find(const Directory *directory, int64_t match) {
    size_t end = first_after(directory, match);
    return end && entries(directory)[end - 1].match == match ? entries(directory)[end - 1].room
                                                             : NULL;
}

unsigned directory_shelf(const Game *game, RoomStatus status) {
    return 1u << (2 * game_index(game) + status);
}

size_t directory_count(const Directory *directory, unsigned shelves) {
    size_t count = 0;
    for (; shelves; shelves &= shelves - 1) count += directory->counts[__builtin_ctz(shelves)];
    return count;
}

const Room *directory_next(const Directory *directory, unsigned shelves, int64_t after) {
    for (size_t i = first_after(directory, after); i < directory->marks.size; i++)
        if (marks(directory)[i] & shelves) return entries(directory)[i].room;
    return NULL;
}
