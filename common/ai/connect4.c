/* Fast random games of Four in a Row. */
#include "common/games/connect4.h"

#include "common/ai/extras.h"
#include "common/ai/rollout.h"
#include "common/games/list.h"

typedef uint64_t Word;
enum { TAKEN, THEIRS, WORDS }; /* theirs are the discs of the seat that has just moved */
#include "common/ai/lanes.h"

HOT void lane_start(Word position[WORDS] UNUSED) {}

/* A full column is thrown again, which costs less than counting the others. */
HOT LaneStep lane_step(Word position[WORDS], uint32_t dice) {
    Word landings = connect4_landings(position[TAKEN]), fair;
    Word open = mask_if(landings) & ~mask_if(connect4_lines(position[THEIRS]));
    Word bottom = lanes_roll(dice, CONNECT4_COLUMNS, &fair) * CONNECT4_STRIDE;
    Word disc = (landings >> bottom & CONNECT4_COLUMN) << bottom;
    position[TAKEN] |= disc;
    position[THEIRS] ^= position[TAKEN];
    return (LaneStep){open, fair & mask_if(disc)};
}

HOT int lane_winner(const Word position[WORDS]) { return connect4_lines(position[THEIRS]) ? 2 : 0; }

static int lane_show(const Word position[WORDS], uint8_t seats[SCENE_MAX_CELLS]) {
    for (int cell = 0; cell < CONNECT4_ROWS * CONNECT4_COLUMNS; cell++)
        seats[cell] = (position[TAKEN] >> connect4_bit(cell) & 1) +
                      (position[THEIRS] >> connect4_bit(cell) & 1);
    return __builtin_popcountll(connect4_landings(position[TAKEN]));
}

WITH_AVX2 static int roll_out(const Position *from, int *restrict plies_left, Rng *restrict rng) {
    const uint64_t *discs = connect4_board(from)->discs;
    uint64_t taken = discs[0] | discs[1], theirs = discs[2 - from->seat];
    for (int seat = from->seat;; seat = seat_other(seat)) {
        taken |= rollout_pick(connect4_landings(taken), rng);
        theirs ^= taken;
        --*plies_left;
        if (connect4_lines(theirs)) return seat;
        if (taken == CONNECT4_CELLS || !*plies_left) return 0;
    }
}

DEFINE_ROLLOUT(&game_connect4)

const Extras extras_connect4 = {
    .game = &game_connect4,
    .playout = lanes_playout,
    .playout_batch = 1 << 16,
    .rollout = rollout,
};
