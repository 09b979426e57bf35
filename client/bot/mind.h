/* Where a bot's moves come from: a built-in level, or copies of a command that take the waiting
 * questions in order. The holder calls mind_close, and keeps the struct until the loop has run out.
 */
#pragma once

#include "client/bot/runner.h"
#include "common/ai/level.h"
#include "common/base/list.h"

enum { MIND_MAX_JOBS = 64 };

typedef struct {
    char *const *command; /* NULL: play at `level` */
    int64_t jobs;         /* copies of the command, each started when first needed */
    Level level;
    const Table *table; /* without it, `perfect` plays Tic-Tac-Two as `hard` does */
    uint64_t seed;
} MindConfig;

/* A question in hand. It lives in its asker's struct, and starts as {0}. */
typedef struct {
    ListLink link;
    Question question;
    Buf line;
} Thought;

/* `thought` is NULL if it was forgotten while the command was busy with it. */
typedef void MindAnswered(void *owner, Thought *thought, const Question *question,
                          const Answer *answer);

typedef struct Mind Mind;

typedef struct {
    Mind *mind;
    Runner runner;
    Thought *thought;
} MindJob;

struct Mind {
    MindConfig config;
    MindAnswered *on_answer;
    void *owner;
    Rng rng;
    List waiting;
    MindJob jobs[MIND_MAX_JOBS];
};

/* Fails if the command cannot be started. Call mind_close even then. */
bool mind_open(Mind *mind, uv_loop_t *loop, const MindConfig *config, Outlet *errors,
               MindAnswered *on_answer, void *owner, Fault *fault);

/* Replaces whatever the thought held. A level answers before this returns. */
void mind_ask(Mind *mind, Thought *thought, const Question *question);
/* Call this before the thought goes away. */
void mind_forget(Mind *mind, Thought *thought);

/* Whether a command still owes an answer, even to a forgotten thought. */
bool mind_is_busy(const Mind *mind);

void mind_close(Mind *mind);
