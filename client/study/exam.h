/* A bot's command sits an exam of solved positions. The caller fills in the first part of an Exam,
 * and owns all that it points to. */
#pragma once

#include "client/study/faults.h"
#include "common/ai/puzzles.h"

typedef struct {
    const Game *game;
    const Table *table;
    char *const *command;
    int64_t move_ms, seed;
    const Puzzle *puzzles;
    int count;
    Answer *answers; /* room for one a puzzle */

    int asked; /* fewer than `count` if the command kept giving no answer */
} Exam;

/* Fails if the command cannot be started. */
bool exam_run(Exam *exam, Fault *fault);

/* The score by depth, the faults, and each wrong answer with the command to try it again. */
void exam_write_text(const Exam *exam, Buf *out);
/* For an exam of one position: what was sent, what came back, and whether it is right. */
void exam_write_single(const Exam *exam, Buf *out);
void exam_write_json(const Exam *exam, Buf *out);
