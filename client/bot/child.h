/* One run of a bot's command, with pipes to it. Its standard error goes to an Output. It has a
 * process group of its own, which is killed when it ends or is stopped, and also if this program
 * dies in any way, so nothing that it started is left behind. */
#pragma once

#include "common/base/fault.h"
#include "common/net/output.h"

enum {
    CHILD_LINE_BYTES = 128 * 1024,       /* longer lines are cut short */
    CHILD_ERROR_BYTES = 8 * 1024 * 1024, /* the limit for that Output */
};

typedef struct Child Child;

/* `on_change` is called from the loop when the child has printed something or ended. It may call
 * any function here. NULL if the command cannot be started. */
Child *child_start(uv_loop_t *loop, char *const *argv, Output *errors, void (*on_change)(void *),
                   void *owner, Fault *fault);

/* Never blocks: what a child leaves unread beyond its pipe's capacity is lost. */
void child_write(Child *child, const Buf *line);
bool child_has_unread_input(const Child *child);
void child_close_input(Child *child);

/* The next line that is not blank, valid until the next call; or NULL, and then `on_change` is
 * called when there may be one. Once the child has ended, a last line needs no line end. */
const char *child_next_line(Child *child);
/* What it has printed since its last whole line. */
const char *child_unfinished_line(const Child *child);

typedef struct {
    bool ended;
    int status, signal;
} ChildEnd;

ChildEnd child_end(const Child *child);

/* Closes its input and kills it after `grace_ms`. There are no more callbacks, and the Child is
 * freed as the loop runs on. */
void child_stop(Child *child, uint64_t grace_ms);
