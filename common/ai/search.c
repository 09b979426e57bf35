/* Alpha-beta. A win scores the depth that was left for it, so quicker wins score more. */
#include "common/ai/search.h"

#include <string.h>

enum { BEYOND = SEARCH_MAX_DEPTH + 1 };

typedef struct {
    const Game *game;
    Move killers[SEARCH_MAX_DEPTH + 1]; /* by depth: the move that last refuted a line */
} Search;

static void swap(Move *a, Move *b) {
    Move first = *a;
    *a = *b;
    *b = first;
}

/* Pieces in hand are alike, so moves that fill the same cells need one look. */
typedef struct {
    int count;
    uint32_t cells[9];
} Placements;

static bool is_repeat(Placements *seen, const Position *before, const Position *after) {
    uint32_t old = before->cells[before->seat - 1], cells = after->cells[before->seat - 1];
    if (cells == old || (cells & old) != old) return false;
    for (int i = 0; i < seen->count; i++)
        if (seen->cells[i] == cells) return true;
    seen->cells[seen->count++] = cells;
    return false;
}

static int score_position(Search *search, const Position *position, int depth, int alpha, int beta);

/* For the seat that moved, with `depth` counting that move. */
static int score_move(Search *search, const Position *after, int depth, int alpha, int beta) {
    if (after->outcome == OUTCOME_BOARD_FULL) return 0;
    if (after->outcome) return after->outcome == after->seat ? -depth : depth;
    return depth > 1 ? -score_position(search, after, depth - 1, -beta, -alpha) : 0;
}

static int score_position(Search *search, const Position *position, int depth, int alpha,
                          int beta) {
    if (beta > depth) beta = depth;
    if (alpha >= beta) return alpha;
    Move moves[GAME_MAX_MOVES];
    int count = search->game->legal(position, moves);
    Move *killer = memchr(moves, search->killers[depth], (size_t)count);
    if (killer) swap(killer, moves);
    Placements seen = {0};
    for (int i = 0; i < count; i++) {
        Position after = *position;
        search->game->play(&after, moves[i]);
        if (is_repeat(&seen, position, &after)) continue;
        int score = score_move(search, &after, depth, alpha, beta);
        if (score > alpha) alpha = score;
        if (alpha < beta) continue;
        search->killers[depth] = moves[i];
        break;
    }
    return alpha;
}

Move search_choose(const Game *game, const Position *position, int depth, Rng *rng) {
    CHECK(depth >= 1 && depth <= SEARCH_MAX_DEPTH);
    Search search = {game};
    Move moves[GAME_MAX_MOVES], choice = 0;
    int count = game->legal(position, moves), best = -BEYOND;
    Placements seen = {0};
    /* The first best move in a shuffled order is a fair pick among the best. */
    for (int i = 0; i < count; i++) {
        swap(&moves[i], &moves[i + rng_below(rng, count - i)]);
        Position after = *position;
        game->play(&after, moves[i]);
        if (is_repeat(&seen, position, &after)) continue;
        int score = score_move(&search, &after, depth, best, BEYOND);
        if (score <= best) continue;
        best = score;
        choice = moves[i];
    }
    return choice;
}
