#include "common/ai/crew.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "common/base/check.h"

enum { TICK_NS = 100000000, SECOND_NS = 1000000000, BACKGROUND_NICENESS = 15 };

typedef struct {
    const Crew *crew;
    int index;
    bool started;
    pthread_t thread;
} Worker;

int crew_cores(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
    return cores < CREW_MAX_THREADS ? cores : CREW_MAX_THREADS;
}

static void *run_worker(void *argument) {
    const Worker *worker = argument;
    if (worker->crew->background) setpriority(PRIO_PROCESS, (id_t)gettid(), BACKGROUND_NICENESS);
    worker->crew->work(worker->crew->context, worker->index);
    return NULL;
}

static bool join_within_a_tick(pthread_t thread) {
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec += (due.tv_nsec + TICK_NS) / SECOND_NS;
    due.tv_nsec = (due.tv_nsec + TICK_NS) % SECOND_NS;
    return !pthread_timedjoin_np(thread, NULL, &due);
}

void crew_run(const Crew *crew) {
    CHECK(crew->threads >= 1 && crew->threads <= CREW_MAX_THREADS);
    Worker workers[CREW_MAX_THREADS];
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (int i = 0; i < crew->threads; i++) {
        workers[i] = (Worker){crew, i};
        workers[i].started = !pthread_create(&workers[i].thread, NULL, run_worker, &workers[i]);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (int i = 0; i < crew->threads; i++) {
        if (!workers[i].started) crew->work(crew->context, i);
        while (workers[i].started && !join_within_a_tick(workers[i].thread))
            crew->tick(crew->context);
    }
}
