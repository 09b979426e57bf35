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

static inline bool level_needs_table(const Game *game, Level level) {
    return level == LEVEL_PERFECT && table_needed(game);
}

/* Chooses a move in an unfinished position; the same Rng state gives the same move. `plies_left`
 * is the move limit less the plies made, so at least 1. `table` may be NULL unless
 * level_needs_table. `hard` thinks for some milliseconds, the others for microseconds. */
Move level_choose(const Game *game, const Table *table, Level level, const Position *position,
                  int plies_left, Rng *rng);
