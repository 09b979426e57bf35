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
    Link *link;
    List queue; /* the loop runs only while this is empty, so it holds one pass's reading at most */
    int64_t last_id;
    bool failed;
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

/* Waits for the next push. Call push_free whatever the result. */
static bool next_push(Ask *ask, Push *push, Fault *fault) {
    memset(push, 0, sizeof *push);
    uv_update_time(&ask->loop);
    while (!ask->queue.count && !ask->failed) uv_run(&ask->loop, UV_RUN_ONCE);

    Queued *queued = LIST_ITEM(ask->queue.first, Queued, link);
    if (!queued) return FAIL(fault, "%s", ask->fault.text);
    list_remove(&ask->queue, &queued->link);
    *push = queued->push;
    free(queued);
    return true;
}

Ask *ask_open(const LinkConfig *config, Fault *fault) {
    Ask *ask = mem_alloc(sizeof *ask);
    CHECK(!uv_loop_init(&ask->loop));
    LinkConfig patient = *config;
    if (!patient.quiet_ms) patient.quiet_ms = ASK_QUIET_MS;
    ask->link = link_open(&ask->loop, &patient, &(LinkEvents){ask, on_push, on_status});
    Push welcome;
    bool welcomed = next_push(ask, &welcome, fault);
    push_free(&welcome);
    if (welcomed) return ask;
    ask_close(ask);
    return NULL;
}

bool ask_request(Ask *ask, const Buf *request, Push *reply, Fault *fault) {
    CHECK(request->size > 2 && !strcmp(request->data + request->size - 2, "}\n"));
    Buf numbered = {0};
    buf_add(&numbered, request->data, request->size - 2);
    write_int(&numbered, "id", ++ask->last_id);
    write_message_end(&numbered);
    if (ask->link) link_send(ask->link, &numbered);
    buf_free(&numbered);

    while (next_push(ask, reply, fault)) {
        /* An error with no id is about a request that the server could not even read. */
        if (reply->type == PUSH_ERROR && (!reply->id || reply->id == ask->last_id))
            return FAIL(fault, "%s", reply->error.message);
        if (reply->id == ask->last_id) return true;
        push_free(reply);
    }
    return false;
}

bool ask_for(Ask *ask, Buf *request, PushType type, Push *reply, Fault *fault) {
    write_message_end(request);
    bool answered = ask_request(ask, request, reply, fault);
    buf_free(request);
    return answered && (reply->type == type ||
                        FAIL(fault, "the server gave the wrong reply, '%s'", reply->type_name));
}

void ask_close(Ask *ask) {
    if (!ask) return;
    if (ask->link) link_close(ask->link);
    while (uv_run(&ask->loop, UV_RUN_DEFAULT)) continue;
    CHECK(!uv_loop_close(&ask->loop));
    LIST_EACH(queued, &ask->queue, Queued, link) {
        push_free(&queued->push);
        free(queued);
    }
    free(ask);
}
