#include "server/core/session.h"

#include <stdlib.h>

#include "proto/writer.h"
#include "server/core/departures.h"
#include "server/core/jobs.h"
#include "server/core/room.h"

enum { USUAL_OUTPUT_BYTES = 1000 }; /* a state and a turn */

static void hello_overdue(Core *core UNUSED, Timer *timer) {
    session_evict(CONTAINER_OF(timer, Session, hello_timer), ERROR_HELLO_TIMEOUT,
                  "No hello came in time. Connect again and send {\"type\":\"hello\"} first.");
}

Session *core_connect(Core *core, void *owner, const char *address) {
    size_t address_size = strlen(address) + 1;
    Session *session = mem_alloc(sizeof *session + address_size);
    session->core = core;
    session->owner = owner;
    session->connected_at = core->now.wall_ms;
    session->group = &core->addresses[map_hash(core->seeks.seed, address) % ADDRESS_GROUPS];
    memcpy(session->address, address, address_size);
    session->hello_timer.fire = hello_overdue;
    timer_set(core, &session->hello_timer, LIMIT_HELLO_MS);
    list_append(&core->sessions, &session->link);
    return session;
}

/* Ends the session's part in everything, leaving only its output. */
static void withdraw(Session *session) {
    departures_note(session);
    timer_cancel(session->core, &session->hello_timer);
    jobs_forget_session(session);
    room_unwatch_all(session);
    session->wants_table_news = session->is_admin = false;
    if (session->player) player_depart(session->core, session->player);
}

void session_free(Session *session) {
    list_remove(&session->core->sessions, &session->link);
    list_remove(&session->core->speaking, &session->speaking_link);
    buf_free(&session->out);
    buf_free(&session->reply_id);
    buf_free(&session->names);
    free(session->last_error);
    free(session->reads_as.name);
    free(session);
}

void core_link_failed(Core *core, Session *session) {
    if (session->player) player_doubt_delivery(core, session->player);
}

void core_disconnect(Core *core, Session *session) {
    if (session->out.size) core_link_failed(core, session);
    withdraw(session);
    session_free(session);
}

bool core_session_ready(const Session *session) { return !session->job && !session->closed; }
size_t core_session_backlog(const Session *session) { return session->out.size; }

Buf *session_output(Session *session) {
    if (!session->out.data) {
        buf_grow(&session->out, USUAL_OUTPUT_BYTES);
        list_append(&session->core->speaking, &session->speaking_link);
    }
    return &session->out;
}

bool core_take_output(Core *core, Output *output) {
    Session *session = LIST_ITEM(core->speaking.first, Session, speaking_link);
    if (!session || core->unsaved.count || core->last_match != core->saved_match ||
        core->storage->pending(core->storage))
        return false;
    list_remove(&core->speaking, &session->speaking_link);
    *output = (Output){session->owner, session->out, session->closed,
                       session->out.size == session->echo_size};
    session->out = (Buf){0};
    session->echo_size = 0;
    return true;
}

void session_push(Session *session, const Buf *message) {
    if (session) buf_add(session_output(session), message->data, message->size);
}

Buf *session_reply(Session *session, const char *type) {
    write_message(session_output(session), type);
    return &session->out;
}

void session_reply_end(Session *session) {
    if (session->reply_id.size) write_raw(&session->out, "id", session->reply_id.data);
    buf_truncate(&session->reply_id, 0);
    write_message_end(&session->out);
}

void session_reply_ok(Session *session) {
    session_reply(session, "ok");
    session_reply_end(session);
}

void core_note_error(Session *session, const char *code, const char *message) {
    if (session->closed) return;
    Buf text = {0};
    buf_printf(&text, "%s: %s", code, message);
    free(session->last_error);
    session->last_error = text.data;
    session->last_error_at = session->core->now.wall_ms;
}

void session_fail(Session *session, ErrorCode error, const char *message) {
    if (session->closed) return;
    Core *core = session->core;
    Buf *out = session_reply(session, "error");
    write_text(out, "code", error_code(error));
    write_text(out, "message", message);
    session_reply_end(session);
    core_note_error(session, error_code(error), message);
    core->stats.errors[error]++;
    if (!error_closes(error)) return;
    log_event(&core->config.log, LOG_INFO, "closing address=%s cause=%s", session->address,
              error_code(error));
    session->closed = error;
    withdraw(session);
}

void session_evict(Session *session, ErrorCode error, const char *message) {
    buf_truncate(&session->reply_id, 0);
    session_fail(session, error, message);
}

void core_refuse(Core *core UNUSED, Session *session, ErrorCode error, const char *message) {
    session_evict(session, error, message);
}
