#include "common/ai/openings.h"

#include <stdlib.h>

#include "common/ai/level.h"
#include "common/ai/symmetry.h"
#include "common/ai/value.h"

enum { TRIES = 4000 };

/* The same for positions that are mirror images or differ only in their letters. */
static uint64_t shape_of(const Game *game, const Position *position) {
    uint64_t least = UINT64_MAX;
    for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++) {
        uint64_t shape = symmetry_apply(symmetry, 3, 1u << position->grid >> 1);
        for (int side = 0; side < 2; side++)
            shape = shape << 25 | symmetry_apply(symmetry, game->side, position->cells[side]);
        if (shape < least) least = shape;
    }
    return least;
}

/* Drawn; the mover can go wrong, though not by missing a plain threat; and after a safe move so can
 * the opponent. */
static bool leaves_room(const Game *game, const Table *table, const Position *position,
                        bool for_both) {
    if (position->outcome || value_of_position(game, table, position)) return false;
    MoveValues all;
    value_of_moves(game, table, position, &all);
    bool can_lose = false, forced = false, opponent_can = !for_both;
    for (int i = 0; i < all.count; i++) {
        can_lose |= all.values[i] < 0;
        forced |= for_both && all.values[i] == -2;
        if (all.values[i] || opponent_can) continue;
        Position after = *position;
        game->play(&after, all.moves[i]);
        opponent_can = leaves_room(game, table, &after, false);
    }
    return can_lose && !forced && opponent_can;
}

int openings_choose(const Game *game, const Table *table, uint64_t seed, int count,
                    Position *openings) {
    CHECK(count >= 1 && count <= OPENINGS_MAX);
    Rng rng = {rng_mix(seed)};
    uint64_t *tried = mem_alloc(TRIES * sizeof *tried);
    int found = 0, shapes = 0;
    for (int try = 0; try < TRIES && found < count; try++) {
        /* Longer ones only when the short ones are running out. */
        int plies = (game->has_grid ? 4 : 2) + (try < TRIES / 4 ? 0 : 2);
        Position position = game->start;
        for (int ply = 0; ply < plies && !position.outcome; ply++)
            game->play(&position, level_choose(game, NULL, LEVEL_RANDOM, &position, 1, &rng));
        int at = 0;
        for (tried[shapes] = shape_of(game, &position); tried[at] != tried[shapes];) at++;
        if (at < shapes || position.barred) continue;
        shapes++;
        if (leaves_room(game, table, &position, true)) openings[found++] = position;
    }
    free(tried);
    CHECK(found);
    return found;
}
