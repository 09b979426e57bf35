/* The core's state as a whole, and its deadlines. Private to server/core and server/host.
 *
 * A Session is a connection, a Player is a name in use, and a Seat is a player's place in a Room.
 * They have separate lives, so that a connection's end cannot unseat its successor. */
#pragma once

#include "common/base/heap.h"
#include "common/base/list.h"
#include "common/base/map.h"
#include "server/core/storage.h"

typedef struct Player Player;
typedef struct Room Room;

/* A deadline inside its owner, which cancels it before going away. */
typedef struct Timer {
    HeapNode node;
    void (*fire)(Core *core, struct Timer *timer);
} Timer;

/* Counts uses within a window of time. */
typedef struct {
    int64_t renews_ms;
    int used;
} Allowance;

/* Addresses share these by hash, which bounds their memory however many there are. */
enum { ADDRESS_GROUPS = 1024 };
typedef struct {
    Allowance code_guesses, registrations;
} AddressGroup;

/* For directory.c. Each entry's shelf is a byte of `marks`, so that a search reads little. */
enum { DIRECTORY_SHELVES = 2 * GAME_COUNT };
typedef struct {
    Buf entries, marks;
    size_t removed, counts[DIRECTORY_SHELVES];
} Directory;

typedef enum { TABLE_ABSENT, TABLE_WANTED, TABLE_LOADING, TABLE_BUILDING, TABLE_READY } TableState;

enum { FIRST_EPOCH = 1 };

struct Core {
    CoreConfig config;
    Storage *storage;
    Now now;
    Rng rng;
    Heap timers;
    CoreStats stats;
    Buf scratch; /* a push, encoded once for all who get it */

    List sessions, speaking; /* all, and those with output */
    List departures;
    List players;
    Map players_by_name;
    int64_t registered;
    AddressGroup addresses[ADDRESS_GROUPS];

    Map rooms_by_code, seeks;
    List unfinished; /* rooms, by match */
    List finished;   /* rooms, the next to be closed first */
    List unsaved;    /* rooms changed in this pass */
    Directory directory;
    int64_t last_match, saved_match;
    int64_t endings; /* counts the games that have ended */
    int64_t epoch;   /* of the journal */
    size_t epoch_entries;

    List events, past_events; /* for server/host: tournaments, unfinished and finished */
    Allowance event_loads;

    List jobs, parked; /* to hand out, and waiting for the table to load */
    const Table *table;
    TableState table_state;
    int table_percent;
};

static inline void timer_set(Core *core, Timer *timer, int64_t delay_ms) {
    heap_set(&core->timers, &timer->node, core->now.ms + delay_ms);
}

static inline void timer_cancel(Core *core, Timer *timer) {
    heap_cancel(&core->timers, &timer->node);
}

/* Whether another use is allowed. The caller counts it, in `used`. */
static inline bool allowance_left(const Core *core, Allowance *allowance, int limit,
                                  int64_t window_ms) {
    if (core->now.ms >= allowance->renews_ms) *allowance = (Allowance){core->now.ms + window_ms, 0};
    return allowance->used < limit;
}
