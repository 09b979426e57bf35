/* Fast random games of Ultimate tic-tac-toe. */
#include "common/games/ultimate.h"

#include "common/ai/extras.h"
#include "common/ai/rollout.h"
#include "common/games/list.h"

/* A set of cells takes three words, one for each band of three small boards. The `FREE` cells are
 * the empty ones of the open boards. `TARGET` is the small board that the last move named. */
typedef uint32_t Word;
enum { MINE = 0, THEIRS = 3, FREE = 6, MY_BOARDS = 9, THEIR_BOARDS, TARGET, WORDS };
#include "common/ai/lanes.h"

enum { BAND = 0777777777, NO_TARGET = 9 };

HOT void lane_start(Word position[WORDS]) {
    position[FREE] = position[FREE + 1] = position[FREE + 2] = BAND;
    position[TARGET] = NO_TARGET;
}

HOT void find_legal(const Word position[WORDS], Word legal[3]) {
    Word target_band = position[TARGET] * 11 >> 5; /* a third of it */
    Word target = (Word)0777 << 9 * (position[TARGET] - 3 * target_band), sent = 0;
    UNROLLED for (Word band = 0; band < 3; band++) sent |= legal[band] =
        position[FREE + band] & target & mask_if(band == target_band);
    UNROLLED for (Word band = 0; band < 3; band++) legal[band] |=
        position[FREE + band] & mask_if(!sent);
}

HOT LaneStep lane_step(Word position[WORDS], uint32_t dice) {
    Word legal[3], sums[WORD_LEVELS + 1], fair;
    find_legal(position, legal);
    Word top = lanes_count(legal[0], sums), upper = top + lanes_count(legal[1], sums);
    Word count = upper + lanes_count(legal[2], sums), n = lanes_roll(dice, count, &fair);
    Word open = mask_if(count) & ~mask_if(lines_any(position[THEIR_BOARDS]));

    Word past_top = mask_if((int32_t)n >= (int32_t)top),
         past_upper = mask_if((int32_t)n >= (int32_t)upper);
    const Word chosen[3] = {~past_top, past_top ^ past_upper, past_upper};
    Word choices = 0, mine = 0;
    UNROLLED for (int band = 0; band < 3; band++) {
        choices |= legal[band] & chosen[band];
        mine |= position[MINE + band] & chosen[band];
    }
    lanes_count(choices, sums);
    Word bit = lanes_find(sums, n - (top & chosen[1]) - (upper & chosen[2])), cell = (Word)1 << bit;
    Word small = bit * 57 >> 9, corner = 9 * small; /* a ninth of it */
    Word wins = mask_if(lines_any((mine | cell) >> corner & 0777));

    UNROLLED for (int band = 0; band < 3; band++) {
        position[FREE + band] &= ~((cell | (wins & 0777) << corner) & chosen[band]);
        position[MINE + band] |= cell & chosen[band];
        SWAP(position[MINE + band], position[THEIRS + band]);
    }
    position[MY_BOARDS] |= (wins & 1) << (small + (past_top & 3) + (past_upper & 3));
    SWAP(position[MY_BOARDS], position[THEIR_BOARDS]);
    position[TARGET] = bit - corner;
    return (LaneStep){open, fair};
}

HOT int lane_winner(const Word position[WORDS]) {
    return lines_any(position[THEIR_BOARDS]) ? 2 : 0;
}

static int lane_show(const Word position[WORDS], uint8_t seats[SCENE_MAX_CELLS]) {
    for (int i = 0; i < 81; i++)
        seats[ultimate_cell(i / 9, i % 9)] =
            (position[MINE + i / 27] >> i % 27 & 1) + 2 * (position[THEIRS + i / 27] >> i % 27 & 1);
    Word legal[3];
    find_legal(position, legal);
    return __builtin_popcount(legal[0]) + __builtin_popcount(legal[1]) +
           __builtin_popcount(legal[2]);
}

/* Picks among the free places of all small boards: sets its board, and returns its number there. */
HOT unsigned pick_anywhere(const unsigned free_places[9], Rng *rng, int *small) {
    unsigned before[10] = {0};
    UNROLLED for (int i = 0; i < 9; i++) before[i + 1] =
        before[i] + __builtin_popcount(free_places[i]);
    unsigned n = rng_below(rng, before[9]);
    *small = 0;
    UNROLLED for (int i = 1; i < 9; i++) *small += n >= before[i];
    return n - before[*small];
}

WITH_AVX2 static int roll_out(const Position *from, int *restrict plies_left, Rng *restrict rng) {
    UltimateBoard board = *ultimate_board(from);
    unsigned free_places[10] = {0}; /* none on a closed board, or for NO_TARGET */
    for (int i = 0; i < 9; i++)
        free_places[i] = board.open >> i & 1 ? ultimate_empty(&board, i) : 0;
    int small = board.sent ? __builtin_ctz(board.playable) : NO_TARGET;
    for (int side = from->seat - 1;; side ^= 1) {
        unsigned n = free_places[small] ? rng_below(rng, __builtin_popcount(free_places[small]))
                                        : pick_anywhere(free_places, rng, &small);
        unsigned place = (unsigned)rollout_nth_bit(free_places[small], n);
        bool wins = lines_any(board.places[side][small] |= place);
        --*plies_left;
        free_places[small] ^= place;
        if (wins || !free_places[small]) {
            free_places[small] = 0;
            if (lines_any(board.won[side] |= wins << small)) return side + 1;
            if (!(board.open ^= 1u << small)) return 0;
        }
        if (!*plies_left) return 0;
        small = __builtin_ctz(place);
    }
}

DEFINE_ROLLOUT(&game_ultimate)

const Extras extras_ultimate = {
    .game = &game_ultimate,
    .playout = lanes_playout,
    .playout_batch = 1 << 14,
    .rollout = rollout,
};
