/* The core's start, its end, and the steps of a pass that are not about one session. */
#include "server/core/core.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/core/departures.h"
#include "server/core/directory.h"
#include "server/core/hooks.h"
#include "server/core/jobs.h"
#include "server/core/room.h"

enum {
    /* The journal keeps this epoch and the one before, so a restart has little to read. */
    EPOCH_ENTRIES = 100000,
    ENTRY_BYTES = 128, /* a long game saved whole counts as several */
    /* Results this close to the last one before a stop may have been committed and never sent. */
    UNSENT_RESULT_MS = 10000,
};

static void save(Core *core, Room *room) {
    list_remove(&core->unsaved, &room->unsaved_link);
    if (room->seek) return; /* a seek ends with its connection */
    bool seated[2] = {room->seats[0].player != NULL, room->seats[1].player != NULL};
    core->storage->save_room(core->storage, &room->game, &room->notes, seated);
    room->saved_epoch = core->epoch;
}

/* Drops the journal's older epoch, and saves again the rooms that depended on it. */
static void begin_epoch(Core *core) {
    int64_t kept = core->epoch++;
    core->epoch_entries = 0;
    core->storage->begin_epoch(core->storage);
    const List *lists[] = {&core->unfinished, &core->finished};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        LIST_EACH(room, lists[i], Room, link) {
            if (room->saved_epoch < kept) save(core, room);
        }
    }
}

static void doubt_last_results(Core *core) {
    int64_t latest = 0;
    LIST_EACH(room, &core->finished, Room, link) {
        if (room->game.ended_at > latest) latest = room->game.ended_at;
    }
    LIST_EACH(room, &core->finished, Room, link) {
        for (const Seat *seat = room->seats; seat < room->seats + 2; seat++)
            if (seat->player && room->game.ended_at >= latest - UNSENT_RESULT_MS)
                core->storage->add_missed(core->storage, seat->player->account.id, &room->game);
    }
}

/* Writes nothing until all has been read and found sound. */
static bool restore(Core *core, Fault *fault) {
    Storage *storage = core->storage;
    core->last_match = core->saved_match = storage->last_match(storage);
    core->registered = storage->count_registered(storage);
    size_t count;
    StoredRoom *rooms = storage->load_rooms(storage, &count);
    bool sound = true;
    for (size_t i = 0; i < count; i++) {
        int64_t match = rooms[i].game.match;
        if (sound && (match > core->last_match || !room_restore(core, &rooms[i])))
            sound = FAIL(fault,
                         "the database is damaged: match %" PRId64 " cannot be replayed. "
                         "Nothing was changed; restore a backup",
                         match);
        record_free(&rooms[i].game);
    }
    free(rooms);
    if (!sound || !core->config.host->restore(core, fault)) return false;
    player_load_idle_guests(core);
    /* Two epochs on, the journal holds the open rooms and nothing else. */
    storage->begin_epoch(storage);
    core->epoch++;
    begin_epoch(core);
    doubt_last_results(core);
    return core_commit(core, fault);
}

Core *core_open(const CoreConfig *config, Storage *storage, Now now, Fault *fault) {
    Core *core = mem_alloc(sizeof *core);
    core->config = *config;
    core->storage = storage;
    core->now = now;
    core->rng.state = config->seed;
    core->epoch = FIRST_EPOCH;
    core->players_by_name.seed = core->rooms_by_code.seed = core->seeks.seed = rng_next(&core->rng);
    if (restore(core, fault)) return core;
    core_close(core);
    return NULL;
}

void core_close(Core *core) {
    core->config.host->close(core);
    LIST_EACH(room, &core->unfinished, Room, link) room_free(core, room);
    LIST_EACH(room, &core->finished, Room, link) room_free(core, room);
    LIST_EACH(player, &core->players, Player, link) player_free(core, player);
    LIST_EACH(session, &core->sessions, Session, link) session_free(session);
    jobs_free_all(core);
    departures_free(core);
    map_free(&core->players_by_name);
    map_free(&core->rooms_by_code);
    map_free(&core->seeks);
    directory_free(&core->directory);
    heap_free(&core->timers);
    buf_free(&core->scratch);
    free(core);
}

void core_set_time(Core *core, Now now) { core->now = now; }

int64_t core_deadline(const Core *core) {
    const HeapNode *first = heap_first(&core->timers);
    return first ? first->due_ms : INT64_MAX;
}

void core_expire(Core *core) {
    while (core_deadline(core) <= core->now.ms) {
        Timer *timer = CONTAINER_OF(heap_first(&core->timers), Timer, node);
        timer_cancel(core, timer);
        timer->fire(core, timer);
    }
}

bool core_commit(Core *core, Fault *fault) {
    Storage *storage = core->storage;
    if (core->epoch_entries >= EPOCH_ENTRIES) begin_epoch(core);
    LIST_EACH(room, &core->unsaved, Room, unsaved_link) {
        core->epoch_entries += 1 + room->game.steps.size / ENTRY_BYTES;
        save(core, room);
    }
    if (core->saved_match != core->last_match) storage->save_last_match(storage, core->last_match);
    core->saved_match = core->last_match;
    if (!storage->pending(storage)) return true;
    core->stats.commits++;
    return storage->commit(storage, fault);
}

const CoreStats *core_stats(Core *core) {
    core->stats.sessions = core->sessions.count;
    core->stats.players = core->players.count;
    return &core->stats;
}
