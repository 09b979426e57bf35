#include "common/net/dial.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_ADDRESSES = 16, HEAD_START_MS = 250 };

typedef struct {
    uv_tcp_t tcp;
    uv_connect_t request;
} Attempt;

struct Dial {
    DialDone *done; /* NULL once it is over */
    void *context;
    uv_getaddrinfo_t lookup;
    bool looking_up;
    struct addrinfo *addresses, *next;
    uv_timer_t timer;
    int holds; /* the handles and the lookup that libuv has yet to give back */
    int started, failed, error;
    Attempt attempts[MOST_ADDRESSES];
};

static void release(Dial *dial) {
    if (--dial->holds) return;
    uv_freeaddrinfo(dial->addresses);
    free(dial);
}

static void on_closed(uv_handle_t *handle) { release(handle->data); }

void dial_cancel(Dial *dial) {
    dial->done = NULL;
    if (dial->looking_up) uv_cancel((uv_req_t *)&dial->lookup);
    uv_close((uv_handle_t *)&dial->timer, on_closed);
    for (int i = 0; i < dial->started; i++)
        uv_close((uv_handle_t *)&dial->attempts[i].tcp, on_closed);
}

static void answer(Dial *dial, int socket) {
    DialDone *done = dial->done;
    dial_cancel(dial);
    done(dial->context, socket);
}

static void try_next(uv_timer_t *timer);

static void note_failure(Dial *dial, int error) {
    dial->failed++;
    /* A refusal says more than another address family's lack of a route. */
    if (dial->error != UV_ECONNREFUSED) dial->error = error;
    uv_timer_start(&dial->timer, try_next, 0, 0);
}

static void on_connected(uv_connect_t *request, int status) {
    Dial *dial = request->handle->data;
    if (!dial->done) return;
    uv_os_fd_t socket = -1;
    if (!status) status = uv_fileno((uv_handle_t *)request->handle, &socket);
    if (status) {
        note_failure(dial, status);
        return;
    }
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 3);
    answer(dial, copy < 0 ? uv_translate_sys_error(errno) : copy);
}

static void try_next(uv_timer_t *timer) {
    Dial *dial = timer->data;
    if (!dial->next || dial->started == MOST_ADDRESSES) {
        if (dial->failed == dial->started) answer(dial, dial->error);
        return;
    }
    Attempt *attempt = &dial->attempts[dial->started++];
    CHECK(!uv_tcp_init(timer->loop, &attempt->tcp));
    attempt->tcp.data = dial;
    dial->holds++;
    int error = uv_tcp_connect(&attempt->request, &attempt->tcp, dial->next->ai_addr, on_connected);
    dial->next = dial->next->ai_next;
    if (error)
        note_failure(dial, error);
    else
        uv_timer_start(timer, try_next, HEAD_START_MS, 0);
}

static void on_looked_up(uv_getaddrinfo_t *lookup, int status, struct addrinfo *addresses) {
    Dial *dial = lookup->data;
    dial->looking_up = false;
    dial->next = dial->addresses = addresses;
    dial->error = status;
    if (dial->done) uv_timer_start(&dial->timer, try_next, 0, 0);
    release(dial);
}

Dial *dial_start(uv_loop_t *loop, const Address *address, DialDone *done, void *context) {
    Dial *dial = mem_alloc(sizeof *dial);
    dial->done = done;
    dial->context = context;
    CHECK(!uv_timer_init(loop, &dial->timer));
    dial->timer.data = dial->lookup.data = dial;
    char port[12];
    snprintf(port, sizeof port, "%d", address->port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    dial->error = uv_getaddrinfo(loop, &dial->lookup, on_looked_up, address->host, port, &hints);
    dial->looking_up = !dial->error;
    dial->holds = 1 + dial->looking_up;
    if (dial->error) uv_timer_start(&dial->timer, try_next, 0, 0);
    return dial;
}
