#include "common/ai/level.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/ai/mcts.h"
#include "common/ai/search.h"
#include "common/base/text.h"

#define MCTS_PREFIX "mcts:"

static const LevelName names[LEVEL_COUNT] = {
    {"random"}, {"easy"}, {"medium"}, {"hard"}, {"perfect"}};

LevelName level_name(Level level) {
    if (level < LEVEL_COUNT) return names[level];
    LevelName name;
    snprintf(name.text, sizeof name.text, MCTS_PREFIX "%d", level_playouts(level));
    return name;
}

bool level_find(const char *name, Level *level) {
    for (Level each = 0; each < LEVEL_COUNT; each++) {
        if (!text_same(name, names[each].text)) continue;
        *level = each;
        return true;
    }
    if (strncasecmp(name, MCTS_PREFIX, strlen(MCTS_PREFIX)) != 0) return false;
    const char *digits = name + strlen(MCTS_PREFIX);
    long playouts = digits[strspn(digits, "0123456789")] ? 0 : strtol(digits, NULL, 10);
    if (playouts < 1 || playouts > LEVEL_MAX_PLAYOUTS) return false;
    *level = level_mcts((int)playouts);
    return true;
}

const char *level_objection(const Game *game, Level level) {
    if (level != LEVEL_PERFECT || game_is_solved(game)) return NULL;
    return "That game has no table of exact values, so nobody plays it perfectly: the strongest "
           "level is hard.";
}

/* One ply sees a win, two a threat, three a fork to make and four a fork to avoid. */
static Effort effort_of(const Game *game, Level level, Rng *rng) {
    Effort effort = EFFORT_STRONG;
    int hard_depth = extras_of(game)->hard_depth;
    if (level == LEVEL_EASY) {
        effort.depth = 1 + (int)rng_below(rng, 2);
        effort.playouts = 12;
    } else if (level == LEVEL_MEDIUM) {
        effort.depth = 3;
        effort.playouts = 300;
    } else if (hard_depth) {
        effort.depth = hard_depth;
        effort.proof_work += effort.playout_work;
    }
    if (hard_depth) effort.playouts = 0;
    return effort;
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
    if (level >= LEVEL_EASY && level <= LEVEL_HARD) {
        Findings findings;
        search_run(&(Search){game, position, plies_left, effort_of(game, level, rng)}, rng,
                   &findings);
        return findings.best;
    }
    Move moves[GAME_MAX_MOVES] = {0};
    int count = level == LEVEL_PERFECT ? keep_best(game, table, position, moves)
                                       : game->legal(position, moves);
    if (!level_playouts(level)) return moves[rng_below(rng, count)];
    Mcts yardstick = {game, position, plies_left, (float)M_SQRT2, level_playouts(level), INT64_MAX};
    return mcts_choose(&yardstick, moves, count, rng).move;
}
