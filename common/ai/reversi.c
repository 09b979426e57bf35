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
    Word disc = (placements >> lanes_find(sums, n) & 1) << lanes_find(sums, n);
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

/* A single game fills a vector with its four directions instead. */
typedef uint64_t Ways __attribute__((vector_size(32)));
static const Ways steps = {1, 7, 8, 9},
                  within = {REVERSI_INNER, REVERSI_INNER, UINT64_MAX, REVERSI_INNER};

HOT uint64_t find_placements(uint64_t mine, uint64_t theirs, bool avx2) {
    if (!avx2) return reversi_placements(mine, theirs);
    Ways from = (Ways){0} + mine, over = within & theirs;
    Ways ends =
        REVERSI_RUNS(from, over, <<, steps) << steps | REVERSI_RUNS(from, over, >>, steps) >> steps;
    return (ends[0] | ends[1] | ends[2] | ends[3]) & ~(mine | theirs);
}

HOT uint64_t find_turned(uint64_t disc, uint64_t mine, uint64_t theirs, bool avx2) {
    if (!avx2) return reversi_turned(disc, mine, theirs);
    Ways from = (Ways){0} + disc, over = within & theirs;
    Ways ahead = REVERSI_RUNS(from, over, <<, steps), behind = REVERSI_RUNS(from, over, >>, steps);
    Ways turned = (ahead & ~(Ways)((ahead << steps & mine) == 0)) |
                  (behind & ~(Ways)((behind >> steps & mine) == 0));
    return turned[0] | turned[1] | turned[2] | turned[3];
}

HOT int roll_out(const Position *from, int *plies_left, Rng *rng, bool avx2) {
    const ReversiBoard *board = reversi_board(from);
    uint64_t mine = board->discs[from->seat - 1], theirs = board->discs[2 - from->seat];
    uint64_t placements = board->placements;
    for (int seat = from->seat;; seat = seat_other(seat)) {
        if (placements) {
            uint64_t disc = rollout_pick(placements, rng, avx2);
            uint64_t turned = find_turned(disc, mine, theirs, avx2);
            mine |= disc | turned;
            theirs ^= turned;
        } else {
            rng_below(rng, 1); /* the rules draw for a pass too */
        }
        --*plies_left;
        placements = find_placements(theirs, mine, avx2);
        if (!placements && !find_placements(mine, theirs, avx2))
            return seat == 1 ? reversi_leader(mine, theirs) : reversi_leader(theirs, mine);
        if (!*plies_left) return 0;
        SWAP(mine, theirs);
    }
}

const Extras extras_reversi = {
    .game = &game_reversi,
    .playout = lanes_playout,
    .playout_batch = 1 << 13,
    .rollout = rollout,
};
