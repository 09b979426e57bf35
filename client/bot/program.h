/* A bot's command, asked for moves by blocking calls: for play with no server. Its standard error
 * is passed on to ours. It is started at the first question, and again after a fault. Each Program
 * belongs to one thread at a time, and no process outlives program_close or this program. */
#pragma once

#include "client/bot/question.h"

typedef struct Program Program;

/* `argv` is NULL-terminated and `command` is for /bin/sh. Both are borrowed. */
Program *program_open(char *const *argv);
Program *program_open_shell(const char *command);

/* Telling a hang from a missing flush takes up to 2.5 s beyond the question's limit. */
Answer program_ask(Program *program, const Question *question);

/* Accepts NULL. */
void program_close(Program *program);
