/* One client's connection: finds out what it speaks, and feeds its requests to the core or the site
 * a turn at a time. Connections belong to the hub and free themselves. */
#pragma once

#include "server/net/hub.h"

void connection_accept(Hub *hub, uv_stream_t *listener);

/* Before the commit: gives one turn to each that has input left over, and ends the overdue. */
void connections_serve(Hub *hub);

/* After the commit: sends all of the core's output, then closes those that are done. Returns
 * whether it closed any, which may have given the core more to do. */
bool connections_flush(Hub *hub);

/* Ends them all without telling the core, so that their players' games stay as they are. */
void connections_abandon(Hub *hub);
