/* Serves the hub's connections: finds out what each one speaks, feeds its requests to the core or
 * the site a turn at a time, and hands it the core's output. */
#pragma once

#include "server/net/hub.h"

void serve_accept(Hub *hub, uv_stream_t *listener);

/* Before the commit: gives one turn to each that has input left over, and ends the overdue. */
void serve_waiting(Hub *hub);

/* After the commit: takes all of the core's output, then closes those that are done. Returns
 * whether it closed any, which may have given the core more to do. */
bool serve_output(Hub *hub);

/* Ends them all without telling the core, so that their players' games stay as they are. */
void serve_no_more(Hub *hub);
