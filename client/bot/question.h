/* What a bot's command is asked, and what comes of it. */
#pragma once

#include "common/rules/match.h"

enum { QUESTION_DEFAULT_MS = 10 * 1000 };

typedef struct {
    const Match *match; /* in play, with a number that differs from game to game */
    int64_t limit_ms;
    const char *room; /* NULL away from a server */
    bool rules; /* send `rules` for the match's position, which may be final, in place of `turn` */
} Question;

typedef enum {
    ANSWER_MOVE,
    ANSWER_CANNOT_START, /* no use in asking again */
    ANSWER_CRASHED,      /* it ended, in any way, without answering */
    ANSWER_HUNG,         /* no answer within the limit */
    ANSWER_UNFLUSHED,    /* the answer stayed in its buffer, or had no line end */
    ANSWER_NOT_A_MOVE,
    ANSWER_ILLEGAL,
    ANSWER_KIND_COUNT
} AnswerKind;

typedef struct {
    AnswerKind kind;
    Move move;          /* legal, for ANSWER_MOVE */
    Fault diagnosis;    /* otherwise: printable text that goes after "the command " */
    const char *object; /* to `rules`, in place of a move: its line, until the next question */
} Answer;

/* One word, such as "crashed", for tables and JSON. */
static inline const char *answer_kind_name(AnswerKind kind) {
    static const char *const names[ANSWER_KIND_COUNT] = {
        "moved", "cannot_start", "crashed", "hung", "unflushed", "not_a_move", "illegal"};
    return names[kind];
}
