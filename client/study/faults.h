/* How often a bot's command failed to give a legal move, by kind. {0} is never. */
#pragma once

#include "client/bot/question.h"

typedef struct {
    uint64_t counts[ANSWER_KIND_COUNT];
} Faults;

uint64_t faults_total(const Faults *faults);
/* "2 crashed, 1 illegal", or "none". */
void faults_describe(const Faults *faults, Buf *out);
/* An object with the kinds that occurred. */
void faults_write_json(const Faults *faults, Buf *out, const char *key);
