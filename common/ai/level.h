/* The computer players. They keep no state, so any thread may call them with an Rng of its own. */
#pragma once

#include "common/ai/table.h"
#include "common/base/rng.h"

/* From the weakest. The numbers may be stored: add at the end only. */
typedef enum {
    LEVEL_RANDOM,
    LEVEL_EASY,
    LEVEL_MEDIUM,
    LEVEL_HARD,
    LEVEL_PERFECT,
    LEVEL_COUNT
} Level;

#define LEVEL_NAMES "random, easy, medium, hard or perfect"

const char *level_name(Level level);
/* In any letter case. */
bool level_find(const char *name, Level *level);

/* Why that level cannot play that game, as a sentence; or NULL. */
const char *level_objection(const Game *game, Level level);

static inline bool level_needs_table(const Game *game, Level level) {
    return level == LEVEL_PERFECT && table_needed(game);
}

/* Chooses a move in an unfinished position; the same Rng state gives the same move. There must be
 * no level_objection. `plies_left` is the match's, so at least 1. `table` may be NULL unless
 * level_needs_table. `hard` thinks for up to a tenth of a second or so, the others for less. */
Move level_choose(const Game *game, const Table *table, Level level, const Position *position,
                  int plies_left, Rng *rng);
