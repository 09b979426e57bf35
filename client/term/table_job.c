#include "client/term/table_job.h"

static bool on_progress(void *context, int percent) {
    TableJob *job = context;
    job->percent = percent;
    return !job->cancelled;
}

static void obtain(uv_work_t *work) {
    TableJob *job = CONTAINER_OF(work, TableJob, work);
    TableOptions options = {.background = true, .progress = on_progress, .context = job};
    job->table = table_obtain(&options, &job->fault);
}

static void on_obtained(uv_work_t *work, int status UNUSED) {
    TableJob *job = CONTAINER_OF(work, TableJob, work);
    job->percent = -1;
    job->slot = (TableSlot){true, -1, job->table, !job->table, job->fault};
}

void table_job_init(TableJob *job) { job->percent = job->slot.percent = -1; }

void table_job_update(TableJob *job, uv_loop_t *loop) {
    job->slot.percent = job->percent;
    if (!job->slot.wanted || job->started) return;
    job->started = true;
    CHECK(!uv_queue_work(loop, &job->work, obtain, on_obtained));
}

void table_job_cancel(TableJob *job) { job->cancelled = true; }

void table_job_free(TableJob *job) { table_close(job->table); }
