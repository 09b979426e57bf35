/* What a move costs in packets alone: one read and two writes, with no parsing and no storage. Each
 * second connection is paired with the one before it, and every line from either sends both a
 * reply of the size of a state and a turn. It listens on a free loopback port. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "common/base/check.h"

enum { REPLY_BYTES = 450, BACKLOG = 4096 };

typedef struct {
    uv_tcp_t listener;
    uv_stream_t *single; /* waiting for a partner; a stream's `data` is its partner */
    char input[64 * 1024], reply[REPLY_BYTES];
} Relay;

static void lend_input(uv_handle_t *handle, size_t wanted UNUSED, uv_buf_t *buffer) {
    Relay *relay = handle->loop->data;
    *buffer = uv_buf_init(relay->input, sizeof relay->input);
}

static void on_closed(uv_handle_t *handle) { free(handle); }

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *input) {
    Relay *relay = stream->loop->data;
    uv_stream_t *partner = stream->data;
    uv_buf_t reply = uv_buf_init(relay->reply, REPLY_BYTES);
    for (ssize_t i = 0; partner && i < size; i++)
        if (input->base[i] == '\n') {
            uv_try_write(stream, &reply, 1);
            uv_try_write(partner, &reply, 1);
        }
    if (size >= 0) return;
    if (partner) partner->data = NULL;
    if (relay->single == stream) relay->single = NULL;
    uv_close((uv_handle_t *)stream, on_closed);
}

static void on_connection(uv_stream_t *listener, int status) {
    Relay *relay = listener->loop->data;
    uv_tcp_t *tcp = mem_alloc(sizeof *tcp);
    uv_stream_t *stream = (uv_stream_t *)tcp, *partner = relay->single;
    CHECK(!status && !uv_tcp_init(listener->loop, tcp) && !uv_accept(listener, stream));
    uv_tcp_nodelay(tcp, 1);
    stream->data = partner;
    if (partner) partner->data = stream;
    relay->single = partner ? NULL : stream;
    uv_read_start(stream, lend_input, on_read);
}

int main(void) {
    signal(SIGPIPE, SIG_IGN);
    Relay relay = {0};
    memset(relay.reply, '.', REPLY_BYTES);
    relay.reply[REPLY_BYTES - 1] = '\n';
    uv_loop_t loop = {.data = &relay};
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int size = sizeof address;
    CHECK(!uv_loop_init(&loop) && !uv_tcp_init(&loop, &relay.listener));
    CHECK(!uv_tcp_bind(&relay.listener, (struct sockaddr *)&address, 0));
    CHECK(!uv_listen((uv_stream_t *)&relay.listener, BACKLOG, on_connection));
    CHECK(!uv_tcp_getsockname(&relay.listener, (struct sockaddr *)&address, &size));
    printf("listening on 127.0.0.1:%d\n", ntohs(address.sin_port));
    fflush(stdout);
    return uv_run(&loop, UV_RUN_DEFAULT);
}
