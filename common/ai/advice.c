#include "common/ai/advice.h"

#include "common/ai/level.h"

Hint hint_find(const Match *match, const Table *table, Rng *rng) {
    const Game *game = match->terms.game;
    int plies_left = match_plies_left(match);
    Hint hint = {.exact = game_is_solved(game) && (table || !table_needed(game))};
    hint.move = level_choose(game, table, hint.exact ? LEVEL_PERFECT : LEVEL_HARD, &match->position,
                             plies_left, rng);
    if (hint.exact)
        hint.value =
            value_within(value_of_move(game, table, &match->position, hint.move), plies_left);
    return hint;
}

void review_match(const Match *match, const Table *table, Judgement judgements[]) {
    const Game *game = match->terms.game;
    Move moves[GAME_MAX_PLIES];
    match_moves(match, moves);
    Position position = match->terms.start;
    for (int ply = 0; ply < match->ply; ply++) {
        int plies_left = match_plies_left(match) + match->ply - ply;
        judgements[ply] = value_judge(game, table, &position, moves[ply], plies_left);
        game->play(&position, moves[ply]);
    }
}
