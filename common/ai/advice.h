/* Hints and reviews. Their values are about the match, so a win that its move limit would cut short
 * counts as a draw. They keep no state, so any thread may call them. */
#pragma once

#include "common/ai/value.h"
#include "common/base/rng.h"
#include "common/rules/match.h"

typedef struct {
    Move move;
    bool exact; /* false if it is only the best that a search finds, and has no value */
    int value;
} Hint;

/* For a match that is not over. It is exact if the game is solved and any table that it needs is
 * given. */
Hint hint_find(const Match *match, const Table *table, Rng *rng);

/* Writes a judgement for each ply. Needs game_is_solved, and the table if table_needed. */
void review_match(const Match *match, const Table *table, Judgement judgements[]);
