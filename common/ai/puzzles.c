#include "common/ai/puzzles.h"

#include <stdlib.h>

#include "common/ai/level.h"
#include "common/ai/search.h"
#include "common/ai/shape.h"

/* Some depths have few puzzles, or none. So the hunt ends when this many games in a row bring
 * nothing new, or when too many proofs have failed for the number of puzzles that is wanted. */
enum { BARREN_GAMES = 2000, MAX_PLIES = 40 };
enum { PROOF_WORK = 100000, FAILURES = 1000, FAILURES_FOR_EACH = 5 };

typedef struct {
    int count;
    int last_game; /* a game gives one puzzle of a depth, since the next would be much the same */
    uint64_t shapes[PUZZLES_MAX_EACH];
    Position positions[PUZZLES_MAX_EACH];
} Shelf;

typedef struct {
    const Game *game;
    const Table *table;
    int max_depth, each, missing;
    int number, fruitful; /* of the game in hand, and of the last that gave a puzzle */
    int failures;         /* of proofs */
    Rng rng;
    Shelf shelves[PUZZLES_MAX_DEPTH + 1];
} Hunt;

/* 0 if the position makes no puzzle. */
static int depth_of(const MoveValues *all) {
    int wrong = 0, slowest_loss = 0;
    for (int i = 0; i < all->count; i++) {
        wrong += all->best > 0 ? all->values[i] <= 0 : all->values[i] < 0;
        if (-all->values[i] > slowest_loss) slowest_loss = -all->values[i];
    }
    if (all->best < 0 || 2 * wrong < all->count) return 0;
    int depth = all->best ? all->best : slowest_loss;
    return depth % 2 == (all->best > 0) ? depth : 0;
}

static bool prove_moves(const Hunt *hunt, const Position *position, MoveValues *all) {
    Search search = {
        hunt->game,         position,         GAME_MAX_PLIES,      {PROOF_MAX_DEPTH, PROOF_WORK},
        .every_move = true, .looks_up = true, .table = hunt->table};
    Findings findings;
    search_run(&search, &(Rng){0}, &findings);
    all->best = findings.outlook.value;
    all->count = hunt->game->legal(position, all->moves);
    for (int i = 0; i < all->count; i++) {
        Outlook outlook = search_outlook(&search, &findings, all->moves[i]);
        if (!outlook.proved) return false;
        all->values[i] = outlook.value;
    }
    return true;
}

/* Shelves the position if it makes a new puzzle. False if not all of its moves could be proved. */
static bool examine(Hunt *hunt, const Position *position) {
    MoveValues all;
    if (!prove_moves(hunt, position, &all)) return false;
    int depth = depth_of(&all);
    if (!depth || depth > hunt->max_depth) return true;
    Shelf *shelf = &hunt->shelves[depth];
    if (shelf->count == hunt->each || shelf->last_game == hunt->number) return true;
    uint64_t shape = shape_of(hunt->game, position);
    for (int i = 0; i < shelf->count; i++)
        if (shelf->shapes[i] == shape) return true;
    hunt->fruitful = shelf->last_game = hunt->number;
    hunt->missing--;
    shelf->shapes[shelf->count] = shape;
    shelf->positions[shelf->count++] = *position;
    return true;
}

static void hunt_anywhere(Hunt *hunt) {
    const Game *game = hunt->game;
    Position position = game_start(game);
    for (int ply = 0; ply < MAX_PLIES && !position.result.reason; ply++) {
        /* Only a sample, or the first plies of the first games would fill the shelves. */
        if (!rng_below(&hunt->rng, 4)) examine(hunt, &position);
        game->play(&position, level_choose(game, NULL, LEVEL_RANDOM, &position, 1, &hunt->rng));
    }
}

/* Without a table, only the end of a long and close game can be proved. */
static void hunt_near_the_end(Hunt *hunt) {
    Position line[GAME_MAX_PLIES + 1];
    line[0] = game_start(hunt->game);
    int ply = 0;
    for (; ply < GAME_MAX_PLIES && !line[ply].result.reason; ply++) {
        Findings findings;
        search_run(&(Search){hunt->game, &line[ply], GAME_MAX_PLIES - ply, {4, 500}}, &hunt->rng,
                   &findings);
        line[ply + 1] = line[ply];
        hunt->game->play(&line[ply + 1], findings.best);
    }
    int deepest = hunt->max_depth;
    while (hunt->shelves[deepest].count == hunt->each) deepest--;
    int first = ply > deepest + 2 ? ply - deepest - 2 : 0;
    while (ply > first && examine(hunt, &line[ply - 1])) ply--;
    hunt->failures += ply > first;
}

int puzzles_choose(const Game *game, const Table *table, uint64_t seed, int max_depth, int each,
                   Puzzle *puzzles) {
    CHECK(max_depth >= 1 && max_depth <= PUZZLES_MAX_DEPTH && each <= PUZZLES_MAX_EACH);
    Hunt *hunt = mem_alloc(sizeof *hunt);
    *hunt = (Hunt){game, table, max_depth, each, max_depth * each, .rng = {rng_mix(seed)}};
    while (hunt->missing && ++hunt->number - hunt->fruitful < BARREN_GAMES &&
           hunt->failures < FAILURES + FAILURES_FOR_EACH * max_depth * each)
        (game_is_solved(game) ? hunt_anywhere : hunt_near_the_end)(hunt);
    int count = 0;
    for (int depth = 1; depth <= max_depth; depth++)
        for (int i = 0; i < hunt->shelves[depth].count; i++)
            puzzles[count++] = (Puzzle){hunt->shelves[depth].positions[i], depth};
    free(hunt);
    return count;
}
