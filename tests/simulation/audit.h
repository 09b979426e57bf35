/* Asks the server, over a connection with no faults, whether it still knows all in the ledger.
 * No other session may be open, as just after a start. */
#pragma once

#include "tests/simulation/actor.h"
#include "tests/support/rig.h"

/* Also checks that each of the actors holds its name while it has an unfinished game. */
void audit(Rig *rig, Ledger *ledger, const Actor *actors, size_t count);
