/* Holds back echoes: output that only tells a mover of its own move (see Output.is_echo). A quick
 * opponent has answered a pass or two later, and then the echo and the next turn share a write.
 * That spares a busy server half of its writes, which are most of what a move costs.
 *
 * The loop does not sleep while an echo is held, so on a quiet server the wait is microseconds.
 * {0} holds none. */
#pragma once

#include "common/base/buf.h"
#include "common/base/list.h"

typedef struct Echo Echo;

typedef struct {
    List held;       /* the oldest first */
    uint64_t passes; /* counted by the loop: whole ones, not the batches of a long one */
} Echoes;

/* Takes over the lines, and leaves them empty. */
Echo *echoes_hold(Echoes *echoes, void *owner, Buf *lines, int64_t now_ms);
/* The owner of an echo that has waited long enough, or NULL. */
void *echoes_overdue(const Echoes *echoes, int64_t now_ms);
/* Puts the echo's lines in front of `lines`, and frees it. */
void echoes_release(Echoes *echoes, Echo *echo, Buf *lines);
