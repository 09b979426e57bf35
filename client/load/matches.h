/* The matches of a load test, with no sockets and no clock: it takes the lines that arrive, and
 * leaves requests in each connection's buffer. Connections 2n and 2n+1 play each other. A match
 * moves on only when both players have the last move's snapshot, and a finished game is followed by
 * a rematch. The holder calls matches_free. */
#pragma once

#include "client/load/report.h"
#include "common/base/rng.h"

typedef struct LoadMatch LoadMatch;

typedef struct {
    const LoadConfig *config;
    LoadReport *report; /* moves and games are counted here all along */
    LoadMatch *all;
    Buf *outputs; /* by connection */
    /* Called when an empty output gets something. */
    void (*on_output)(void *owner, int64_t connection);
    void *owner;
    Position start;
    char prefix[8]; /* of this run's room codes */
    Rng rng;
    int64_t begun;    /* matches that have had their first turn */
    int64_t start_ns; /* 0 until play starts */
    int64_t ticks;    /* paced moves that have come due */
} Matches;

static inline int64_t matches_connections(const LoadConfig *config) {
    return (config->matches + config->rooms - 1) / config->rooms * 2;
}

void matches_init(Matches *matches, const LoadConfig *config, LoadReport *report,
                  void (*on_output)(void *owner, int64_t connection), void *owner);
void matches_free(Matches *matches);

/* Once all are connected: says hello and opens the rooms. Play may start when all have `begun`. */
void matches_open(Matches *matches);
void matches_start(Matches *matches, int64_t now_ns);
bool matches_take_line(Matches *matches, int64_t connection, Span line, int64_t now_ns,
                       Fault *fault);

/* With a pace: makes the moves that are due, and returns when the next one is. */
int64_t matches_tick(Matches *matches, int64_t now_ns);

/* Counts what is unanswered, and leaves the rooms. */
void matches_end(Matches *matches, int64_t now_ns);
