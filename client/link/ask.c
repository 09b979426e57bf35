#include "client/link/ask.h"

#include <stdlib.h>

#include "common/base/list.h"
#include "proto/writer.h"

enum {
    /* A pong waits behind a slow reply, such as a backup's, so silence means little here. */
    ASK_QUIET_MS = 5 * 60 * 1000,
};

typedef struct {
    ListLink link;
    Push push;
} Queued;

struct Ask {
    uv_loop_t loop;
    uv_timer_t timer;
    Link *link;
    List queue; /* the loop runs only while this is empty, so it holds one pass's reading at most */
    Push welcome;
    int64_t last_id;
    bool timed_out, failed;
    Fault fault;
};

static void on_push(void *owner, const Push *push) {
    Ask *ask = owner;
    Queued *queued = mem_alloc(sizeof *queued);
    Fault ignored;
    CHECK(push_decode(push->line, &queued->push, &ignored));
    list_append(&ask->queue, &queued->link);
}

static void on_status(void *owner, LinkStatus status, const char *detail) {
    Ask *ask = owner;
    if (status == LINK_UP) return;
    ask->failed = true;
    fault_format(&ask->fault, "%s", detail);
    link_close(ask->link);
    ask->link = NULL;
}

static void on_timeout(uv_timer_t *timer) {
    CONTAINER_OF(timer, Ask, timer)->timed_out = true;
    uv_stop(timer->loop);
}

AskWait ask_wait(Ask *ask, int64_t timeout_ms, Push *push, Fault *fault) {
    memset(push, 0, sizeof *push);
    ask->timed_out = false;
    uv_update_time(&ask->loop);
    if (timeout_ms >= 0) uv_timer_start(&ask->timer, on_timeout, (uint64_t)timeout_ms, 0);
    while (!ask->queue.count && !ask->failed && !ask->timed_out) uv_run(&ask->loop, UV_RUN_ONCE);
    uv_timer_stop(&ask->timer);

    Queued *queued = LIST_ITEM(ask->queue.first, Queued, link);
    if (!queued) {
        *fault = ask->fault;
        return ask->failed ? ASK_FAILED : ASK_TIMEOUT;
    }
    list_remove(&ask->queue, &queued->link);
    *push = queued->push;
    free(queued);
    return ASK_PUSH;
}

Ask *ask_open(const LinkConfig *config, Fault *fault) {
    Ask *ask = mem_alloc(sizeof *ask);
    CHECK(!uv_loop_init(&ask->loop));
    uv_timer_init(&ask->loop, &ask->timer);
    LinkConfig patient = *config;
    if (!patient.quiet_ms) patient.quiet_ms = ASK_QUIET_MS;
    ask->link = link_open(&ask->loop, &patient, &(LinkEvents){ask, on_push, on_status});
    if (ask_wait(ask, -1, &ask->welcome, fault) == ASK_PUSH) return ask;
    ask_close(ask);
    return NULL;
}

const PushWelcome *ask_welcome(const Ask *ask) { return &ask->welcome.welcome; }

bool ask_request(Ask *ask, const Buf *request, Push *reply, Fault *fault) {
    CHECK(request->size > 2 && !strcmp(request->data + request->size - 2, "}\n"));
    Buf numbered = {0};
    buf_add(&numbered, request->data, request->size - 2);
    write_int(&numbered, "id", ++ask->last_id);
    write_message_end(&numbered);
    if (ask->link) link_send(ask->link, &numbered);
    buf_free(&numbered);

    while (ask_wait(ask, -1, reply, fault) == ASK_PUSH) {
        /* An error with no id is about a request that the server could not even read. */
        if (reply->type == PUSH_ERROR && (!reply->id || reply->id == ask->last_id))
            return FAIL(fault, "%s", reply->error.message);
        if (reply->id == ask->last_id) return true;
        push_free(reply);
    }
    return false;
}

void ask_close(Ask *ask) {
    if (!ask) return;
    if (ask->link) link_close(ask->link);
    uv_close((uv_handle_t *)&ask->timer, NULL);
    while (uv_run(&ask->loop, UV_RUN_DEFAULT)) continue;
    CHECK(!uv_loop_close(&ask->loop));
    LIST_EACH(queued, &ask->queue, Queued, link) {
        push_free(&queued->push);
        free(queued);
    }
    push_free(&ask->welcome);
    free(ask);
}

bool ask_once(const LinkConfig *config, const Buf *request, Push *reply, Fault *fault) {
    memset(reply, 0, sizeof *reply);
    Ask *ask = ask_open(config, fault);
    bool answered = ask && ask_request(ask, request, reply, fault);
    ask_close(ask);
    return answered;
}
