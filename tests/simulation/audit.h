/* Asks the server, over a connection with no faults, whether it still knows all in the ledger.
 * No other session may be open, as just after a start. */
#pragma once

#include "tests/simulation/actor.h"
#include "tests/support/rig.h"

/* Also checks that each of the actors holds its name while it has an unfinished game. */
void audit(Rig *rig, Ledger *ledger, const Actor *actors, size_t count);

/* The first message of the wanted type that the request brings, for the caller to free; or NULL. */
Json *audit_query(Rig *rig, Session *session, const char *wanted, const char *format, ...)
    PRINTF_LIKE(4, 5);
