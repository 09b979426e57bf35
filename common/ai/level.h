/* The computer players. They keep no state, so any thread may call them with an Rng of its own. */
#pragma once

#include "common/ai/table.h"
#include "common/base/rng.h"

/* One of the named levels, or else level_mcts. Only names are stored or sent. */
typedef int Level;

/* From the weakest. LEVEL_COUNT itself is no level. */
enum { LEVEL_RANDOM, LEVEL_EASY, LEVEL_MEDIUM, LEVEL_HARD, LEVEL_PERFECT, LEVEL_COUNT };

enum { LEVEL_MAX_PLAYOUTS = 1000000 };
#define LEVEL_NAMES "random, easy, medium, hard, perfect or mcts:N"
#define LEVEL_CHOICES LEVEL_NAMES " (N from 1 to 1000000)"

static inline Level level_mcts(int playouts) { return LEVEL_COUNT + playouts; }
/* The N of mcts:N, and 0 for a named level. */
static inline int level_playouts(Level level) {
    return level > LEVEL_COUNT ? level - LEVEL_COUNT : 0;
}

typedef struct {
    char text[16];
} LevelName;

LevelName level_name(Level level);
/* In any letter case. */
bool level_find(const char *name, Level *level);

/* Why that level cannot play that game, as a sentence; or NULL. */
const char *level_objection(const Game *game, Level level);

static inline bool level_needs_table(const Game *game, Level level) {
    return level == LEVEL_PERFECT && table_needed(game);
}

/* Chooses a move in an unfinished position; the same Rng state gives the same move. There must be
 * no level_objection. `plies_left` is the match's, so at least 1. `table` may be NULL unless
 * level_needs_table. `hard` thinks for about a tenth of a second, the other named levels for less.
 */
Move level_choose(const Game *game, const Table *table, Level level, const Position *position,
                  int plies_left, Rng *rng);
