#include "server/net/hub.h"

#include <time.h>

typedef struct {
    int64_t ns;
    uint64_t moves;
} Arrival;

int64_t hub_read_time(Hub *hub) {
    int64_t real_ns = (int64_t)uv_hrtime();
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    hub->now.ms = clock_read(&hub->clock, real_ns);
    hub->now.wall_ms = (int64_t)wall.tv_sec * 1000 + wall.tv_nsec / NS_PER_MS;
    if (hub->core) core_set_time(hub->core, hub->now);
    return real_ns;
}

void hub_note_moves(Hub *hub, int64_t arrived_ns, uint64_t count) {
    if (count) buf_add(&hub->arrivals, &(Arrival){arrived_ns, count}, sizeof(Arrival));
}

void hub_time_moves(Hub *hub) {
    for (size_t at = 0; at < hub->arrivals.size; at += sizeof(Arrival)) {
        Arrival arrival;
        memcpy(&arrival, hub->arrivals.data + at, sizeof arrival);
        histogram_add(&hub->metrics.move_latency, hub->clock.read_ns - arrival.ns, arrival.moves);
    }
    buf_truncate(&hub->arrivals, 0);
}
