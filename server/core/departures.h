/* Connections that had an error and have since closed, which is when the host most wants to see it.
 * They are in core->departures, oldest first, and are not stored. */
#pragma once

#include "server/core/session.h"

typedef struct {
    char name[NAME_SIZE]; /* empty if no hello was accepted */
    bool registered;
    char *error;
    int64_t error_at, left_at;
    ListLink link;
    char address[];
} Departure;

/* Takes over the last error, if there is one, of a session that still has its player. */
void departures_note(Session *session);
void departures_free(Core *core);
