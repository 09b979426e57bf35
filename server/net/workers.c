#include "server/net/workers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "common/ai/table.h"

enum { WORKER_COUNT = 4 /* the size of libuv's pool */, EXTRA_NICENESS = 5 };

typedef struct {
    uv_work_t request;
    Job *job; /* NULL while free */
} Worker;

/* The table's thread writes `percent`, and `table` and `fault` before it sets `done`. */
typedef struct {
    uv_thread_t thread;
    uv_async_t news;
    bool running;
    int reported_percent;
    atomic_int percent;
    atomic_bool done, cancelled;
    Table *table;
    Fault fault;
} Loader;

struct Workers {
    uv_loop_t *loop;
    Core *core;
    const Log *log;
    void (*wake)(void *context);
    void *context;
    int niceness;
    Worker workers[WORKER_COUNT];
    Loader loader;
};

static void run_job(uv_work_t *request) {
    const Workers *workers = request->data;
    /* On Linux this is the thread's own priority: thinking gives way to the loop. */
    setpriority(PRIO_PROCESS, 0, workers->niceness);
    job_run(CONTAINER_OF(request, Worker, request)->job);
}

static void on_job_done(uv_work_t *request, int status UNUSED) {
    Workers *workers = request->data;
    Worker *worker = CONTAINER_OF(request, Worker, request);
    workers->wake(workers->context);
    core_finish_job(workers->core, worker->job);
    worker->job = NULL;
}

static bool note_progress(void *context, int percent) {
    Loader *loader = context;
    if (atomic_exchange(&loader->percent, percent) != percent) uv_async_send(&loader->news);
    return !loader->cancelled;
}

static void load_table(void *context) {
    Loader *loader = context;
    TableOptions options = {.background = true, .progress = note_progress, .context = loader};
    loader->table = table_obtain(&options, &loader->fault);
    loader->done = true;
    uv_async_send(&loader->news);
}

static void join_loader(Loader *loader) {
    if (loader->running) uv_thread_join(&loader->thread);
    loader->running = false;
}

static void report_table(Workers *workers) {
    const Loader *loader = &workers->loader;
    if (!loader->table) {
        core_table_failed(workers->core, loader->fault.text);
        return;
    }
    const char *warning = table_warning(loader->table);
    if (warning) log_event(workers->log, LOG_WARN, "%s", warning);
    log_event(workers->log, LOG_INFO, "the Tic-Tac-Two table is ready");
    core_table_ready(workers->core, loader->table);
}

static void on_table_news(uv_async_t *news) {
    Workers *workers = news->data;
    Loader *loader = &workers->loader;
    if (!loader->running) return;
    workers->wake(workers->context);
    int percent = loader->percent;
    if (loader->done) {
        join_loader(loader);
        report_table(workers);
    } else if (percent != loader->reported_percent) {
        if (loader->reported_percent < 0)
            log_event(workers->log, LOG_INFO, "building the Tic-Tac-Two table");
        loader->reported_percent = percent;
        core_table_progress(workers->core, percent);
    }
}

static void start_loader(Loader *loader) {
    CHECK(!loader->running && !loader->table);
    loader->percent = loader->reported_percent = -1;
    loader->done = false;
    loader->running = true;
    CHECK(!uv_thread_create(&loader->thread, load_table, loader));
}

Workers *workers_open(uv_loop_t *loop, Core *core, const Log *log, void (*wake)(void *context),
                      void *context) {
    Workers *workers = mem_alloc(sizeof *workers);
    *workers = (Workers){loop, core, log, wake, context};
    workers->niceness = getpriority(PRIO_PROCESS, 0) + EXTRA_NICENESS;
    CHECK(!uv_async_init(loop, &workers->loader.news, on_table_news));
    workers->loader.news.data = workers;
    return workers;
}

void workers_dispatch(Workers *workers) {
    if (core_take_table_request(workers->core)) start_loader(&workers->loader);
    for (Worker *worker = workers->workers; worker < workers->workers + WORKER_COUNT; worker++) {
        if (worker->job) continue;
        worker->job = core_take_job(workers->core);
        if (!worker->job) return;
        worker->request.data = workers;
        CHECK(!uv_queue_work(workers->loop, &worker->request, run_job, on_job_done));
    }
}

void workers_stop(Workers *workers) {
    workers->loader.cancelled = true;
    join_loader(&workers->loader);
    uv_close((uv_handle_t *)&workers->loader.news, NULL);
}

void workers_free(Workers *workers) {
    if (workers) table_close(workers->loader.table);
    free(workers);
}
