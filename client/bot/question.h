/* What a bot's command is asked, and what comes of it. Both are plain values. */
#pragma once

#include "common/base/buf.h"
#include "common/rules/game.h"

enum { QUESTION_DEFAULT_MS = 10 * 1000 };

typedef struct {
    const Game *game;
    Position position; /* unfinished */
    int64_t match;     /* differs from game to game */
    int ply;
    int64_t limit_ms;
    const char *line; /* the server's `turn`, without its end; NULL to have one made up */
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
    Move move;       /* legal, for ANSWER_MOVE */
    Fault diagnosis; /* otherwise: printable text that goes after "the command " */
} Answer;

/* Appends the line that the command reads, with its end. */
void question_write(const Question *question, Buf *out);

/* Judges a line that the command printed. */
Answer question_judge(const Question *question, const char *printed);

/* One word, such as "crashed", for tables and JSON. */
const char *answer_kind_name(AnswerKind kind);
