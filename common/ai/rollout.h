/* A rollout is one random game from a given position. The games' own owe their speed to counting
 * and picking bits in one instruction each, so without those the rules are as fast. */
#pragma once

#include "common/ai/instructions.h"
#include "common/base/rng.h"
#include "common/rules/game.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* Plays uniformly random moves by the rules, as a game's own `rollout` must. */
int rollout_by_rules(const Game *game, const Position *from, int *plies_left, Rng *rng);

/* The set bit that has `n` others below it. */
WITH_AVX2 static inline uint64_t rollout_nth_bit(uint64_t bits, unsigned n) {
#ifdef __x86_64__
    return _pdep_u64(UINT64_C(1) << n, bits);
#else
    while (n--) bits &= bits - 1;
    return bits & -bits;
#endif
}

/* Any one of the set bits. */
WITH_AVX2 static inline uint64_t rollout_pick(uint64_t bits, Rng *rng) {
    return rollout_nth_bit(bits, rng_below(rng, __builtin_popcountll(bits)));
}

/* Defines `rollout` for a game's Extras from its `roll_out`, which is the same but WITH_AVX2. */
#define DEFINE_ROLLOUT(game)                                                                       \
    static int rollout(const Position *from, int *plies_left, Rng *rng) {                          \
        return instructions_usable() >= INSTRUCTIONS_AVX2                                          \
                   ? roll_out(from, plies_left, rng)                                               \
                   : rollout_by_rules(game, from, plies_left, rng);                                \
    }
