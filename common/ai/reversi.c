/* Fast random games of Reversi. */
#include "common/games/reversi.h"

#include "common/ai/extras.h"
#include "common/ai/rollout.h"
#include "common/games/list.h"

typedef uint64_t Word;
enum { MINE, THEIRS, PLACEMENTS, WORDS };
#include "common/ai/lanes.h"

HOT void lane_start(Word position[WORDS]) {
    position[MINE] = UINT64_C(0x0000000810000000);
    position[THEIRS] = UINT64_C(0x0000001008000000);
    position[PLACEMENTS] = reversi_placements(position[MINE], position[THEIRS]);
}

/* With no placement there is no disc, and the step is a pass. */
HOT LaneStep lane_step(Word position[WORDS], uint32_t dice) {
    Word sums[WORD_LEVELS + 1], fair, placements = position[PLACEMENTS];
    Word n = lanes_roll(dice, lanes_count(placements, sums), &fair);
    Word cell = lanes_find(sums, n), disc = (placements >> cell & 1) << cell;
    Word turned = reversi_turned(disc, position[MINE], position[THEIRS]);
    position[MINE] |= disc | turned;
    position[THEIRS] ^= turned;
    SWAP(position[MINE], position[THEIRS]);
    position[PLACEMENTS] = reversi_placements(position[MINE], position[THEIRS]);
    return (LaneStep){mask_if(placements | position[PLACEMENTS]), fair};
}

HOT int lane_winner(const Word position[WORDS]) {
    return reversi_leader(position[MINE], position[THEIRS]);
}

static int lane_show(const Word position[WORDS], uint8_t seats[SCENE_MAX_CELLS]) {
    for (int cell = 0; cell < 64; cell++)
        seats[cell] = (position[MINE] >> cell & 1) + 2 * (position[THEIRS] >> cell & 1);
    return position[PLACEMENTS] ? __builtin_popcountll(position[PLACEMENTS]) : 1;
}

/* A single game fills a vector with the four ways that a run can lie instead. */
typedef uint64_t Ways __attribute__((vector_size(32)));
static const Ways steps = {1, 7, 8, 9},
                  within = {REVERSI_INNER, REVERSI_INNER, UINT64_MAX, REVERSI_INNER};

/* Each way gets the cells of all four. */
WITH_AVX2 HOT Ways join(Ways ways) {
    ways |= (Ways){ways[1], ways[0], ways[3], ways[2]};
    return ways | (Ways){ways[2], ways[3], ways[0], ways[1]};
}

WITH_AVX2 HOT uint64_t find_placements(Ways mine, Ways theirs) {
    Ways over = theirs & within;
    Ways ends =
        REVERSI_RUNS(mine, over, <<, steps) << steps | REVERSI_RUNS(mine, over, >>, steps) >> steps;
    return join(ends & ~(mine | theirs))[0];
}

WITH_AVX2 HOT Ways find_turned(Ways disc, Ways mine, Ways theirs) {
    Ways over = theirs & within;
    Ways ahead = REVERSI_RUNS(disc, over, <<, steps), behind = REVERSI_RUNS(disc, over, >>, steps);
    return join((ahead & ~(Ways)((ahead << steps & mine) == 0)) |
                (behind & ~(Ways)((behind >> steps & mine) == 0)));
}

WITH_AVX2 static int roll_out(const Position *from, int *restrict plies_left, Rng *restrict rng) {
    const ReversiBoard *board = reversi_board(from);
    Ways mine = (Ways){0} + board->discs[from->seat - 1],
         theirs = (Ways){0} + board->discs[2 - from->seat];
    uint64_t placements = board->placements;
    for (int seat = from->seat;; seat = seat_other(seat)) {
        if (placements) {
            Ways disc = (Ways){0} + rollout_pick(placements, rng),
                 turned = find_turned(disc, mine, theirs);
            mine |= disc | turned;
            theirs ^= turned;
        } else {
            rng_below(rng, 1); /* the rules draw for a pass too */
        }
        --*plies_left;
        placements = find_placements(theirs, mine);
        if (!placements && !find_placements(mine, theirs))
            return seat == 1 ? reversi_leader(mine[0], theirs[0])
                             : reversi_leader(theirs[0], mine[0]);
        if (!*plies_left) return 0;
        SWAP(mine, theirs);
    }
}

DEFINE_ROLLOUT(&game_reversi)

const Extras extras_reversi = {
    .game = &game_reversi,
    .playout = lanes_playout,
    .playout_batch = 1 << 13,
    .rollout = rollout,
};
