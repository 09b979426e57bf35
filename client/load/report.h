/* What a load test is asked to do, and its figures for people and for programs. */
#pragma once

#include "client/link/address.h"
#include "common/base/histogram.h"
#include "common/rules/game.h"

typedef struct {
    ServerAddress address;
    const char *ca; /* a certificate to trust, or NULL for the system's */
    bool tls, websocket;
    const Game *game;
    int64_t matches;
    int64_t rooms;       /* matches that share a pair of connections */
    int64_t interval_ns; /* between one match's moves; 0 makes each as soon as it can */
    bool replies;        /* each move has an id */
    int64_t warmup_ms, duration_ms;
    int64_t pid; /* a server on this machine whose usage to measure, or 0 */
    /* The peer is a bare relay: it pairs connections as they come, and for each line sends one to
     * both. `rooms` must be 1. */
    bool relay;
    void (*on_playing)(void); /* every match has begun */
} LoadConfig;

/* What a process has used, on all its threads. */
typedef struct {
    int64_t cpu_ns;
    int64_t user_ns; /* the part outside the kernel, which the system samples at its ticks */
    int64_t resident_kib, peak_kib;
} Usage;

/* All but `connections` is of the measured time, after the warm-up. */
typedef struct {
    int64_t connections, elapsed_ns, moves, games;
    /* From when a move was due until both players had it. A paced move that is still unanswered at
     * the end counts with its wait so far, so a stalled server cannot look quick. */
    Histogram latency_ns;
    int64_t unanswered;
    Usage own, server;
} LoadReport;

void load_write_text(const LoadConfig *config, const LoadReport *report, Buf *out);
void load_write_json(const LoadConfig *config, const LoadReport *report, Buf *out);
