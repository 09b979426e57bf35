/* Fills a TableSlot from another thread, so that building the table never stops the display. */
#pragma once

#include <stdatomic.h>
#include <uv.h>

#include "client/model/local.h"

typedef struct {
    TableSlot slot;

    uv_work_t work;
    bool started;
    atomic_int percent;
    atomic_bool cancelled;
    Table *table; /* these two are the thread's until it is done */
    Fault fault;
} TableJob;

void table_job_init(TableJob *job);
/* Starts the work once the slot is wanted, and passes on its progress. */
void table_job_update(TableJob *job, uv_loop_t *loop);
void table_job_cancel(TableJob *job);
/* After the loop has ended. */
void table_job_free(TableJob *job);
