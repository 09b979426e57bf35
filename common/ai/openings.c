#include "common/ai/openings.h"

#include "common/ai/level.h"
#include "common/ai/search.h"
#include "common/ai/value.h"

enum { TRIES_PER_LENGTH = 2000, LENGTHS = 4, USUAL_PLIES = 2 };

/* Drawn; the mover can go wrong, yet is not simply parrying a threat; and after a safe move the
 * opponent can go wrong too. */
static bool leaves_room(const Game *game, const Table *table, const Position *position,
                        bool for_both) {
    if (position->result.reason || value_of_position(game, table, position)) return false;
    MoveValues all;
    value_of_moves(game, table, position, &all);
    int losing = 0, losing_at_once = 0;
    bool opponent_can = !for_both;
    for (int i = 0; i < all.count; i++) {
        losing += all.values[i] < 0;
        losing_at_once += for_both && all.values[i] == -2;
        if (all.values[i] || opponent_can) continue;
        Position after = *position;
        game->play(&after, all.moves[i]);
        opponent_can = leaves_room(game, table, &after, false);
    }
    return losing && 2 * losing_at_once <= all.count && opponent_can;
}

static bool is_even(const Game *game, const Table *table, const Position *position) {
    if (game_is_solved(game)) return leaves_room(game, table, position, true);
    return !position->result.reason &&
           !search_value(game, position, (SearchLimit){.depth = 6, .work = 1 << 15});
}

int openings_choose(const Game *game, const Table *table, uint64_t seed, int count,
                    Position *openings) {
    CHECK(count >= 1 && count <= OPENINGS_MAX);
    Rng rng = {rng_mix(seed)};
    uint64_t shapes[OPENINGS_MAX];
    const Position start = game_start(game);
    int found = 0, shortest = extras_of(game)->opening_plies;
    if (!shortest) shortest = USUAL_PLIES;
    for (int try = 0; try < LENGTHS * TRIES_PER_LENGTH && found < count; try++) {
        /* Longer ones only when the short ones have run out. */
        int plies = shortest + try / TRIES_PER_LENGTH * 2;
        Position position = start;
        for (int ply = 0; ply < plies && !position.result.reason; ply++)
            game->play(&position, level_choose(game, NULL, LEVEL_RANDOM, &position, 1, &rng));
        int twin = 0;
        for (shapes[found] = extras_shape(game, &position); shapes[twin] != shapes[found];) twin++;
        if (twin == found && position.seat == start.seat && is_even(game, table, &position))
            openings[found++] = position;
    }
    if (!found) openings[found++] = start;
    return found;
}
