#include "client/bot/child.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "client/bot/kit.h"
#include "common/base/text.h"

enum { INPUT, OUTPUT, ERRORS, LIFELINE, PIPE_COUNT };

struct Child {
    uv_process_t process, keeper;
    uv_poll_t output_poll, errors_poll;
    uv_timer_t grace;
    int holds;             /* open handles, and one for the owner */
    int pipes[PIPE_COUNT]; /* our ends, or -1 */
    Output *errors;
    void (*on_change)(void *);
    void *owner;
    Buf printed;
    char line[CHILD_LINE_BYTES + 1];
    bool write_failed;
    ChildEnd end;
};

static void close_pipe(Child *child, int which) {
    if (child->pipes[which] >= 0) close(child->pipes[which]);
    child->pipes[which] = -1;
}

static void release(Child *child) {
    if (--child->holds) return;
    for (int which = 0; which < PIPE_COUNT; which++) close_pipe(child, which);
    buf_free(&child->printed);
    free(child);
}

static void on_closed(uv_handle_t *handle) { release(handle->data); }

static void adopt(Child *child, void *handle) {
    ((uv_handle_t *)handle)->data = child;
    child->holds++;
}

/* Returns whether there was anything to pass on. */
static bool pass_errors_on(Child *child) {
    char block[65536];
    ssize_t size = read(child->pipes[ERRORS], block, sizeof block);
    if (size > 0) {
        output_add(child->errors, block, (size_t)size);
        output_flush(child->errors);
    }
    if (!size) uv_poll_stop(&child->errors_poll);
    return size > 0;
}

static void on_errors(uv_poll_t *poll, int status UNUSED, int events UNUSED) {
    pass_errors_on(poll->data);
}

static void on_output(uv_poll_t *poll, int status UNUSED, int events UNUSED) {
    Child *child = poll->data;
    uv_poll_stop(poll);
    if (child->on_change) child->on_change(child->owner);
}

static void on_keeper_exit(uv_process_t *keeper, int64_t status UNUSED, int signal UNUSED) {
    uv_close((uv_handle_t *)keeper, on_closed);
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal) {
    Child *child = process->data;
    child->end = (ChildEnd){true, (int)status, signal};
    kill(-process->pid, SIGKILL);
    if (uv_is_active((uv_handle_t *)&child->keeper)) uv_process_kill(&child->keeper, SIGKILL);
    for (int reads = 0; reads < 16 && pass_errors_on(child); reads++) continue;
    uv_close((uv_handle_t *)&child->output_poll, on_closed);
    uv_close((uv_handle_t *)&child->errors_poll, on_closed);
    uv_close((uv_handle_t *)&child->grace, on_closed);
    uv_close((uv_handle_t *)process, on_closed);
    if (child->on_change) child->on_change(child->owner);
}

/* Starts a process in a new session, with the `count` pipes from `first` as its descriptors. Real
 * pipes, unlike libuv's socket pairs, can be opened as /dev/stdin and tell what is unread. */
static int spawn(Child *child, uv_loop_t *loop, uv_process_t *process, char *const *argv,
                 uv_exit_cb on_exit, int first, int count) {
    uv_stdio_container_t stdio[3];
    int made = 0, error = 0;
    for (int ends[2]; made < count && !(error = uv_pipe(ends, 0, 0)); made++) {
        int theirs = made != STDIN_FILENO;
        stdio[made] = (uv_stdio_container_t){UV_INHERIT_FD, .data.fd = ends[theirs]};
        child->pipes[first + made] = ends[!theirs];
        fcntl(ends[!theirs], F_SETFL, O_NONBLOCK);
    }
    if (!error) {
        uv_process_options_t options = {
            on_exit, argv[0], (char **)argv, kit_environment(), .flags = UV_PROCESS_DETACHED,
            count,   stdio};
        error = uv_spawn(loop, process, &options);
        adopt(child, process);
        if (error) uv_close((uv_handle_t *)process, on_closed);
    }
    while (made--) close(stdio[made].data.fd);
    return error;
}

/* A killed program cannot clean up, so a shell waits for our end of a pipe to close and then kills
 * the group. On a system with no shell the command still runs, without this safeguard. */
static void start_keeper(Child *child, uv_loop_t *loop) {
    char script[64];
    snprintf(script, sizeof script, "read -r _; kill -s KILL -- -%d", child->process.pid);
    char *argv[] = {"/bin/sh", "-c", script, NULL};
    spawn(child, loop, &child->keeper, argv, on_keeper_exit, LIFELINE, 1);
}

Child *child_start(uv_loop_t *loop, char *const *argv, Output *errors, void (*on_change)(void *),
                   void *owner, Fault *fault) {
    Child *child = mem_alloc(sizeof *child);
    *child = (Child){.holds = 1, {-1, -1, -1, -1}, errors, on_change, owner};
    int error = spawn(child, loop, &child->process, argv, on_child_exit, INPUT, 3);
    if (error) {
        fault_format(fault, "%s: %s", argv[0], strerror(-error));
        release(child);
        return NULL;
    }
    start_keeper(child, loop);
    CHECK(!uv_poll_init(loop, &child->output_poll, child->pipes[OUTPUT]));
    CHECK(!uv_poll_init(loop, &child->errors_poll, child->pipes[ERRORS]));
    uv_timer_init(loop, &child->grace);
    adopt(child, &child->output_poll);
    adopt(child, &child->errors_poll);
    adopt(child, &child->grace);
    uv_poll_start(&child->errors_poll, UV_READABLE, on_errors);
    return child;
}

void child_write(Child *child, const Buf *line) {
    child->write_failed = write(child->pipes[INPUT], line->data, line->size) < 0;
}

bool child_has_unread_input(const Child *child) {
    int unread = 0;
    return child->write_failed || (!ioctl(child->pipes[INPUT], FIONREAD, &unread) && unread > 0);
}

void child_close_input(Child *child) { close_pipe(child, INPUT); }

/* Moves the first line that is not blank from `printed` to `line`. */
static bool cut_line(Child *child, bool last) {
    Buf *printed = &child->printed;
    size_t blanks = 0;
    while (blanks < printed->size && text_is_blank(printed->data[blanks])) blanks++;
    buf_consume(printed, blanks);
    size_t size = strcspn(buf_text(printed), "\n");
    if (!size || (size == printed->size && size < CHILD_LINE_BYTES && !last)) return false;
    text_copy(child->line, size < CHILD_LINE_BYTES ? size + 1 : CHILD_LINE_BYTES, printed->data);
    buf_consume(printed, size);
    return true;
}

const char *child_next_line(Child *child) {
    if (cut_line(child, false)) return child->line;
    char block[65536];
    ssize_t size = read(child->pipes[OUTPUT], block, sizeof block);
    for (ssize_t i = 0; i < size; i++) buf_add_char(&child->printed, block[i] ? block[i] : '?');
    if (cut_line(child, child->end.ended)) return child->line;
    if (size && !child->end.ended) uv_poll_start(&child->output_poll, UV_READABLE, on_output);
    return NULL;
}

const char *child_unfinished_line(const Child *child) { return buf_text(&child->printed); }

ChildEnd child_end(const Child *child) { return child->end; }

static void on_grace_over(uv_timer_t *timer) {
    const Child *child = timer->data;
    kill(-child->process.pid, SIGKILL);
}

void child_stop(Child *child, uint64_t grace_ms) {
    child->on_change = NULL;
    child_close_input(child);
    if (!child->end.ended) {
        /* What it wrote before its fault belongs before the diagnosis. */
        pass_errors_on(child);
        if (!grace_ms) on_grace_over(&child->grace);
        uv_timer_start(&child->grace, on_grace_over, grace_ms, 0);
    }
    release(child);
}
