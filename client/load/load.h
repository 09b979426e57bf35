/* A load test: many matches of random legal moves against a server, timed. */
#pragma once

#include "client/link/address.h"
#include "client/load/histogram.h"
#include "client/load/usage.h"
#include "common/rules/game.h"

typedef struct {
    ServerAddress address;
    const Game *game;
    int64_t matches;
    int64_t rooms;       /* matches that share a pair of connections */
    int64_t interval_ns; /* between one match's moves; 0 answers each turn at once */
    bool replies;        /* each move has an id */
    int64_t warmup_ms, duration_ms;
    int64_t pid; /* a server on this machine whose usage to measure, or 0 */
    /* The peer is a bare relay: it pairs connections as they come, and for each line sends one to
     * both. `rooms` must be 1. */
    bool relay;
    void (*on_playing)(void); /* every match has begun */
} LoadConfig;

/* All but `connections` is of the measured time, after the warm-up. */
typedef struct {
    int64_t connections, elapsed_ns, moves, games;
    /* From when a move was due until its opponent had it. A paced move that is still unanswered at
     * the end counts with its wait so far, so a stalled server cannot look quick. */
    Histogram latency_ns;
    int64_t unanswered;
    Usage own, server;
} LoadReport;

/* SIGINT ends the measuring early. Any error, refusal or lost connection is a failure. */
bool load_run(const LoadConfig *config, LoadReport *report, Fault *fault);
