#include "server/core/jobs.h"

#include <stdlib.h>

#include "proto/writer.h"
#include "server/core/computer.h"
#include "server/core/hooks.h"

void jobs_submit(Core *core, Job *job, bool wants_table) {
    if (job->session) job->session->job = job;
    bool loading =
        wants_table && !jobs_need_table(core, job->session) && core->table_state != TABLE_BUILDING;
    list_append(loading ? &core->parked : &core->jobs, &job->link);
}

void jobs_forget_session(Session *session) {
    if (session->job) session->job->forgotten = true;
    session->job = NULL;
}

Job *core_take_job(Core *core) {
    LIST_EACH(job, &core->jobs, Job, link) {
        list_remove(&core->jobs, &job->link);
        job->table = core->table;
        if (!job->forgotten) return job;
        free(job);
    }
    return NULL;
}

void job_run(Job *job) { job->run(job); }

void core_finish_job(Core *core, Job *job) {
    if (!job->forgotten) {
        if (job->session) job->session->job = NULL;
        job->finish(core, job);
    }
    free(job);
}

void jobs_free_all(Core *core) {
    LIST_EACH(job, &core->jobs, Job, link) free(job);
    LIST_EACH(job, &core->parked, Job, link) free(job);
}

void jobs_send_table_news(Session *session) {
    const Core *core = session->core;
    Buf *out = session_output(session);
    write_message(out, "table");
    write_int(out, "percent", core->table_percent);
    write_bool(out, "ready", core->table_state == TABLE_READY);
    write_message_end(out);
}

bool jobs_need_table(Core *core, Session *session) {
    if (core->table_state == TABLE_READY) return true;
    if (core->table_state == TABLE_ABSENT) core->table_state = TABLE_WANTED;
    if (session) session->wants_table_news = true;
    return false;
}

bool core_take_table_request(Core *core) {
    if (core->table_state != TABLE_WANTED) return false;
    core->table_state = TABLE_LOADING;
    return true;
}

/* A table that only had to be loaded is no news. */
static void table_changed(Core *core, TableState state, int percent) {
    bool news =
        state == TABLE_BUILDING || (state == TABLE_READY && core->table_state == TABLE_BUILDING);
    core->table_state = state;
    core->table_percent = percent;
    LIST_EACH(session, &core->sessions, Session, link) {
        if (news && session->wants_table_news) jobs_send_table_news(session);
        if (state != TABLE_BUILDING) session->wants_table_news = false;
    }
    LIST_EACH(job, &core->parked, Job, link) {
        list_remove(&core->parked, &job->link);
        list_append(&core->jobs, &job->link);
    }
}

void core_table_progress(Core *core, int percent) {
    if (core->table_state != TABLE_BUILDING || percent != core->table_percent)
        table_changed(core, TABLE_BUILDING, percent);
}

void core_table_ready(Core *core, const Table *table) {
    core->table = table;
    table_changed(core, TABLE_READY, 100);
    computer_table_changed(core);
    core->config.host->note_table(core);
}

void core_table_failed(Core *core, const char *cause) {
    log_event(&core->config.log, LOG_ERROR, "no Tic-Tac-Two table: %s", cause);
    table_changed(core, TABLE_ABSENT, 0);
    computer_table_changed(core);
    core->config.host->note_table(core);
}
