#include "common/ai/puzzles.h"

#include <stdlib.h>

#include "common/ai/level.h"
#include "common/ai/value.h"

/* The search ends when this many games in a row bring nothing new: some depths have few puzzles, or
 * none. */
enum { BARREN_GAMES = 2000, MAX_PLIES = 40 };

typedef struct {
    int count;
    int last_game; /* a game gives one puzzle of a depth, since the next would be much the same */
    uint64_t shapes[PUZZLES_MAX_EACH];
    Position positions[PUZZLES_MAX_EACH];
} Shelf;

/* 0 if the position makes no puzzle. */
static int depth_of(const Game *game, const Table *table, const Position *position) {
    MoveValues all;
    value_of_moves(game, table, position, &all);
    int wrong = 0, slowest_loss = 0;
    for (int i = 0; i < all.count; i++) {
        wrong += all.best > 0 ? all.values[i] <= 0 : all.values[i] < 0;
        if (-all.values[i] > slowest_loss) slowest_loss = -all.values[i];
    }
    if (all.best < 0 || 2 * wrong < all.count) return 0;
    int depth = all.best ? all.best : slowest_loss;
    return depth % 2 == (all.best > 0) ? depth : 0;
}

static bool shelve(Shelf *shelf, const Game *game, const Position *position, int number) {
    if (shelf->last_game == number) return false;
    uint64_t shape = extras_shape(game, position);
    for (int i = 0; i < shelf->count; i++)
        if (shelf->shapes[i] == shape) return false;
    shelf->last_game = number;
    shelf->shapes[shelf->count] = shape;
    shelf->positions[shelf->count++] = *position;
    return true;
}

int puzzles_choose(const Game *game, const Table *table, uint64_t seed, int max_depth, int each,
                   Puzzle *puzzles) {
    CHECK(max_depth >= 1 && max_depth <= PUZZLES_MAX_DEPTH && each <= PUZZLES_MAX_EACH);
    Shelf *shelves = mem_alloc((max_depth + 1) * sizeof *shelves);
    Rng rng = {rng_mix(seed)};
    int missing = max_depth * each;
    for (int number = 1, fruitful = 0; missing && number - fruitful < BARREN_GAMES; number++) {
        Position position = game_start(game);
        for (int ply = 0; ply < MAX_PLIES && !position.result.reason; ply++) {
            /* Only a sample, or the first plies of the first games would fill the shelves. */
            int depth = rng_below(&rng, 4) ? 0 : depth_of(game, table, &position);
            if (depth && depth <= max_depth && shelves[depth].count < each &&
                shelve(&shelves[depth], game, &position, number)) {
                missing--;
                fruitful = number;
            }
            game->play(&position, level_choose(game, NULL, LEVEL_RANDOM, &position, 1, &rng));
        }
    }
    int count = 0;
    for (int depth = 1; depth <= max_depth; depth++)
        for (int i = 0; i < shelves[depth].count; i++)
            puzzles[count++] = (Puzzle){shelves[depth].positions[i], depth};
    free(shelves);
    return count;
}
