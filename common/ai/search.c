/* Alpha-beta, a ply deeper each time. A win scores the depth that was left for it, so quicker wins
 * score more. */
#include "common/ai/search.h"

#include "common/ai/extras.h"

enum { BEYOND = SEARCH_MAX_DEPTH + 1 };

typedef struct {
    const Game *game;
    Move (*representative)(const Position *position, Move move);
    int64_t work;                       /* what is left; below 0, scores mean nothing */
    Move killers[SEARCH_MAX_DEPTH + 1]; /* by depth: the move that last refuted a line */
} Search;

static Move representative(const Search *search, const Position *position, Move move) {
    return search->representative ? search->representative(position, move) : move;
}

static int score_position(Search *search, const Position *position, int depth, int alpha, int beta);

/* For the seat that moves, with `depth` counting that move. */
static int score_move(Search *search, const Position *position, Move move, int depth, int alpha,
                      int beta) {
    Position after = *position;
    search->game->play(&after, move);
    search->work--;
    if (after.result.winner) return after.result.winner == position->seat ? depth : -depth;
    if (after.result.reason || depth == 1) return 0;
    return after.seat == position->seat ? score_position(search, &after, depth - 1, alpha, beta)
                                        : -score_position(search, &after, depth - 1, -beta, -alpha);
}

static int score_position(Search *search, const Position *position, int depth, int alpha,
                          int beta) {
    if (beta > depth) beta = depth;
    if (alpha >= beta || search->work < 0) return alpha;
    Move moves[GAME_MAX_MOVES];
    int count = search->game->legal(position, moves), killer = count - 1;
    while (killer > 0 && moves[killer] != search->killers[depth]) killer--;
    SWAP(moves[0], moves[killer]);
    for (int i = 0; i < count; i++) {
        if (representative(search, position, moves[i]) != moves[i]) continue;
        int score = score_move(search, position, moves[i], depth, alpha, beta);
        if (score > alpha) alpha = score;
        if (alpha < beta) continue;
        search->killers[depth] = moves[i];
        break;
    }
    return alpha;
}

typedef struct {
    Move move;
    int value;
} Choice;

/* Keeps the first of each kind of move, and returns how many. */
static int drop_repeats(const Search *search, const Position *position, Move *moves, int count) {
    Move kinds[GAME_MAX_MOVES];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        int first = 0;
        kinds[kept] = representative(search, position, moves[i]);
        while (kinds[first] != kinds[kept]) first++;
        if (first == kept) moves[kept++] = moves[i];
    }
    return kept;
}

/* The first best of the moves, by the deepest look that could be finished. */
static Choice choose(const Game *game, const Position *position, SearchLimit limit, Move *moves,
                     int count) {
    CHECK(limit.depth >= 1 && limit.depth <= SEARCH_MAX_DEPTH);
    Search search = {game, extras_of(game)->representative, limit.work};
    if (search.representative) count = drop_repeats(&search, position, moves, count);
    Choice choice = {0};
    for (int depth = 1; depth <= limit.depth && !choice.value; depth++) {
        int best = -BEYOND;
        Move move = 0;
        for (int i = 0; i < count; i++) {
            int score = score_move(&search, position, moves[i], depth, best, BEYOND);
            if (score <= best) continue;
            best = score;
            move = moves[i];
        }
        if (search.work < 0 && depth > 1) break;
        /* A result is forced in just this many plies, or a shallower look would have seen it. */
        choice = (Choice){move, best > 0 ? depth : best < 0 ? -depth : 0};
    }
    return choice;
}

Move search_choose(const Game *game, const Position *position, SearchLimit limit, Rng *rng) {
    Move moves[GAME_MAX_MOVES];
    int count = game->legal(position, moves);
    /* The first best move in a shuffled order is a fair pick among the best. */
    for (int i = 0; i < count; i++) {
        int other = i + (int)rng_below(rng, count - i);
        SWAP(moves[i], moves[other]);
    }
    return choose(game, position, limit, moves, count).move;
}

int search_value(const Game *game, const Position *position, SearchLimit limit) {
    Move moves[GAME_MAX_MOVES];
    return choose(game, position, limit, moves, game->legal(position, moves)).value;
}
