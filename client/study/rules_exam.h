/* `exam --rules`: holds an author's own rules against the engine's. */
#pragma once

#include "client/bot/question.h"

typedef struct {
    const Game *game;
    BotCommand *command;
    const char *quoted_command; /* for a shell, with a blank before each word */
    const Position *only;       /* the one position to ask, or NULL */
    int64_t answer_ms, seed;
    bool json;
} RulesExam;

/* Asks from the simplest position until one disagrees, prints the report, and returns the exit
 * status. */
int rules_exam_run(const RulesExam *exam);
