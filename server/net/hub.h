/* What the server's connections share: the core, the time, the figures and the queues of those who
 * wait for something. The server owns the one hub and all that it points to. */
#pragma once

#include "common/base/heap.h"
#include "common/net/stream.h"
#include "server/net/clock.h"
#include "server/net/config.h"
#include "server/net/echoes.h"
#include "server/net/metrics.h"

typedef struct Hub {
    const ServerConfig *config;
    const Address *bound;
    Log log;
    Core *core;
    TlsContext *tls;
    Metrics metrics;

    Clock clock;
    Now now;
    uint64_t pass;
    int64_t turn_ns; /* how long one connection may keep the loop in this pass */
    int turns;       /* since the last commit */
    /* Commits and sends in the middle of a pass. It may close any connection. */
    void (*end_batch)(struct Hub *hub);
    Buf arrivals; /* of this pass's moves, for their latency */

    size_t descriptor_limit; /* for streams: those served, refused and closing */
    List connections;
    size_t extras;  /* those of the connections that are being refused */
    List waiting;   /* have input left over for another turn */
    List leaving;   /* close once this pass's output is out */
    Heap deadlines; /* of connections without a session; the core keeps the others' */
    Echoes echoes;
    int64_t next_full_warning_ms;

    Net net;
} Hub;

/* Reads the clocks and tells the core. Returns real time. */
int64_t hub_read_time(Hub *hub);

void hub_note_moves(Hub *hub, int64_t arrived_ns, uint64_t count);
/* The moves noted so far have been answered. */
void hub_time_moves(Hub *hub);
