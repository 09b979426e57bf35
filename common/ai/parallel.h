/* Runs one job on several threads while the caller's thread stays free to report on it. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

enum { PARALLEL_MAX_THREADS = 256 };

typedef struct {
    int threads;
    bool background; /* yield the processor to everything else */
    /* Called once for each `worker` from 0 to threads - 1, with signals blocked. */
    void (*work)(void *context, int worker);
    /* Called on the caller's thread every tenth of a second until the work is done. */
    void (*tick)(void *context);
    void *context;
} Parallel;

/* The cores that this process may use, at most PARALLEL_MAX_THREADS. */
int parallel_cores(void);

/* Returns when every worker has. A worker whose thread cannot be started runs on the caller's. */
void parallel_run(const Parallel *job);

/* Starts one thread with signals blocked, so that they keep going to the caller's. */
bool parallel_start(pthread_t *thread, void *(*run)(void *argument), void *argument);
