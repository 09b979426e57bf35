#include "common/ai/rollout.h"

int rollout_by_rules(const Game *game, const Position *from, int *plies_left, Rng *rng) {
    Position position = *from;
    for (Move moves[GAME_MAX_MOVES]; *plies_left && !position.result.reason; --*plies_left)
        game->play(&position, moves[rng_below(rng, game->legal(&position, moves))]);
    return position.result.winner;
}
