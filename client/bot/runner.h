/* Puts questions to a bot's command, one at a time, on the caller's loop, and says exactly what
 * went wrong when no legal move comes. After a fault the command is killed, and the next question
 * starts it again. The holder calls runner_close, and keeps the struct until the loop has run out.
 */
#pragma once

#include "client/bot/child.h"
#include "client/bot/question.h"

typedef struct {
    /* Set by the holder, before runner_open */
    char *const *argv; /* borrowed, like `errors` */
    Output *errors;
    void (*on_answer)(void *owner, const Answer *answer); /* only ever from the loop */
    void *owner;

    uv_timer_t timer;
    Child *child;
    int64_t answered_match; /* by this child; -1 before its first answer */
    enum { RUNNER_IDLE, RUNNER_ASKING, RUNNER_PROBING, RUNNER_DRAINING } phase;
    Match asked;
    int64_t limit_ms;
    bool asked_rules;
    Buf line; /* the `turn` or `rules` */
    Fault start_fault;
} Runner;

void runner_open(Runner *runner, uv_loop_t *loop);

/* Starts the command ahead of the first question. */
bool runner_start(Runner *runner, Fault *fault);

/* Only while the phase is RUNNER_IDLE, as it is again in `on_answer`. The match is copied. */
void runner_ask(Runner *runner, const Question *question);

/* The command sees the end of its input, and has a moment to finish before it is killed. */
void runner_close(Runner *runner);
