#include "client/bot/outlet.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include "common/base/text.h"

enum { RETRY_MS = 10, PARTING_MS = 1000 };

static void on_retry(uv_timer_t *timer);

static void flush(Outlet *outlet, int patience_ms) {
    Buf *queue = &outlet->queue;
    size_t sent = 0;
    /* A pipe that polls as writable takes PIPE_BUF bytes without blocking. */
    while (sent < queue->size &&
           poll(&(struct pollfd){outlet->file, POLLOUT}, 1, patience_ms) == 1) {
        size_t left = queue->size - sent;
        ssize_t written =
            write(outlet->file, queue->data + sent, left < PIPE_BUF ? left : PIPE_BUF);
        if (written < 0 && (errno == EINTR || errno == EAGAIN)) break;
        sent += written < 0 ? left : (size_t)written;
    }
    if (sent) buf_consume(queue, sent);
    if (outlet->dropped && queue->size < OUTLET_LIMIT_BYTES / 2) {
        buf_printf(queue,
                   "\ntictactwo: %zu bytes were left out here, as nothing was reading them\n",
                   outlet->dropped);
        outlet->dropped = 0;
    }
    if (queue->size && !uv_is_active((uv_handle_t *)&outlet->retry))
        uv_timer_start(&outlet->retry, on_retry, RETRY_MS, 0);
}

static void on_retry(uv_timer_t *timer) { flush(CONTAINER_OF(timer, Outlet, retry), 0); }

void outlet_open(Outlet *outlet, uv_loop_t *loop, int file) {
    *outlet = (Outlet){.file = file};
    uv_timer_init(loop, &outlet->retry);
    uv_unref((uv_handle_t *)&outlet->retry);
}

void outlet_write(Outlet *outlet, const char *bytes, size_t size) {
    if (outlet->dropped || outlet->queue.size + size > OUTLET_LIMIT_BYTES)
        outlet->dropped += size;
    else
        buf_add(&outlet->queue, bytes, size);
    flush(outlet, 0);
}

void outlet_say(Outlet *outlet, const char *format, ...) {
    Buf line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf_printable(&line, format, arguments);
    va_end(arguments);
    buf_add_char(&line, '\n');
    outlet_write(outlet, line.data, line.size);
    buf_free(&line);
}

void outlet_close(Outlet *outlet) {
    flush(outlet, PARTING_MS);
    flush(outlet, 0); /* the note of what was dropped */
    buf_free(&outlet->queue);
    uv_close((uv_handle_t *)&outlet->retry, NULL);
}
