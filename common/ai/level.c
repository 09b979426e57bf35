#include "common/ai/level.h"

#include "common/ai/search.h"
#include "common/ai/value.h"
#include "common/base/text.h"

enum { USUAL_HARD_DEPTH = 7, USUAL_WORK = 1 << 18 };

static const char *const names[LEVEL_COUNT] = {"random", "easy", "medium", "hard", "perfect"};

const char *level_name(Level level) { return names[level]; }

bool level_find(const char *name, Level *level) {
    for (Level each = 0; each < LEVEL_COUNT; each++) {
        if (!text_same(name, names[each])) continue;
        *level = each;
        return true;
    }
    return false;
}

const char *level_objection(const Game *game, Level level) {
    if (level != LEVEL_PERFECT || game_is_solved(game)) return NULL;
    return "That game is not solved, so nobody plays it perfectly: the strongest level is hard.";
}

/* One ply sees a win, two a threat, three a fork to make and four a fork to avoid. */
static SearchLimit limit_of(const Game *game, Level level, Rng *rng) {
    if (level == LEVEL_EASY) return (SearchLimit){1 + (int)rng_below(rng, 2), USUAL_WORK};
    if (level == LEVEL_MEDIUM) return (SearchLimit){3, USUAL_WORK};
    int depth = extras_of(game)->hard_depth;
    return depth ? (SearchLimit){depth, INT64_MAX} : (SearchLimit){USUAL_HARD_DEPTH, USUAL_WORK};
}

/* The move limit changes nothing: the quickest win and the slowest loss are still the best tries.
 */
static int keep_best(const Game *game, const Table *table, const Position *position, Move *moves) {
    MoveValues all;
    value_of_moves(game, table, position, &all);
    int count = 0;
    for (int i = 0; i < all.count; i++)
        if (all.values[i] == all.best) moves[count++] = all.moves[i];
    return count;
}

Move level_choose(const Game *game, const Table *table, Level level, const Position *position,
                  int plies_left, Rng *rng) {
    CHECK(!position->result.reason && plies_left >= 1);
    if (level != LEVEL_RANDOM && level != LEVEL_PERFECT) {
        SearchLimit limit = limit_of(game, level, rng);
        if (plies_left < limit.depth) limit.depth = plies_left;
        return search_choose(game, position, limit, rng);
    }
    Move moves[GAME_MAX_MOVES] = {0};
    int count = level == LEVEL_RANDOM ? game->legal(position, moves)
                                      : keep_best(game, table, position, moves);
    return moves[rng_below(rng, count)];
}
