#include "server/core/departures.h"

#include <stdlib.h>

#include "common/base/text.h"
#include "server/core/player.h"

static void forget(Core *core, Departure *departure) {
    list_remove(&core->departures, &departure->link);
    free(departure->error);
    free(departure);
}

/* A program that fails and reconnects in a loop takes one place. */
static bool repeats(const Departure *fresh, const Departure *old) {
    if (*fresh->name || *old->name) return text_same(fresh->name, old->name);
    return !strcmp(fresh->address, old->address) && !strcmp(fresh->error, old->error);
}

/* The one that gives way to `fresh`, or NULL. Guests cannot push out a class's errors. */
static Departure *displaced_by(const Core *core, const Departure *fresh) {
    Departure *oldest = NULL;
    LIST_EACH(old, &core->departures, Departure, link) {
        if (repeats(fresh, old)) return old;
        if (!oldest || (oldest->registered && !old->registered)) oldest = old;
    }
    return core->departures.count < LIMIT_DEPARTURES ? NULL : oldest;
}

void departures_note(Session *session) {
    if (!session->last_error || session->is_onlooker) return;
    Core *core = session->core;
    const Player *player = session->player;
    size_t address_size = strlen(session->address) + 1;
    Departure *fresh = mem_alloc(sizeof *fresh + address_size);
    memcpy(fresh->address, session->address, address_size);
    if (player) text_copy(fresh->name, sizeof fresh->name, player->name);
    fresh->registered = player && player->account.registered;
    fresh->error_at = session->last_error_at;
    fresh->left_at = core->now.wall_ms;
    SWAP(fresh->error, session->last_error);
    Departure *old = displaced_by(core, fresh);
    if (old) forget(core, old);
    list_append(&core->departures, &fresh->link);
}

void departures_free(Core *core) {
    LIST_EACH(departure, &core->departures, Departure, link) forget(core, departure);
}
