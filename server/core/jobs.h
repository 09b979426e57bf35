/* Work that is done off the loop, and the table that some of it needs. */
#pragma once

#include "server/core/session.h"

/* The first member of a job's own struct, which comes from mem_alloc and holds copies of all that
 * `run` reads. The core frees it after `finish`. */
struct Job {
    void (*run)(Job *job); /* on a worker thread */
    /* On the loop. Not called if the job was forgotten. */
    void (*finish)(Core *core, Job *job);
    Session *session;   /* whose reply waits for this job, or NULL */
    const Table *table; /* set for `run`; NULL while there is none */
    bool forgotten;
    ListLink link;
};

/* Queues a job. With a session, that session's further requests wait until `finish` has replied.
 * A job that `wants_table` waits while the table is loaded, but not while it is built. */
void jobs_submit(Core *core, Job *job, bool wants_table);
void jobs_forget_session(Session *session);
void jobs_free_all(Core *core);

/* Asks for the table, and returns whether it is ready. If it has to be built, the session (or
 * NULL) hears of the progress. */
bool jobs_need_table(Core *core, Session *session);
void jobs_send_table_news(Session *session);
