/* What the games' rollouts share. Each is one HOT function, compiled with AVX2 and without. */
#pragma once

#include "common/ai/instructions.h"
#include "common/base/rng.h"
#include "common/rules/game.h"

/* The set bit that has `n` others below it. */
HOT uint64_t rollout_nth_bit(uint64_t bits, unsigned n, bool avx2 UNUSED) {
#ifdef __x86_64__
    if (avx2) { /* its intrinsic could not be named in a function that is also portable */
        __asm__("pdep %0, %1, %0" : "+r"(bits) : "r"(UINT64_C(1) << n));
        return bits;
    }
#endif
    while (n--) bits &= bits - 1;
    return bits & -bits;
}

/* Any one of the set bits. */
HOT uint64_t rollout_pick(uint64_t bits, Rng *rng, bool avx2) {
    return rollout_nth_bit(bits, rng_below(rng, __builtin_popcountll(bits)), avx2);
}

/* The including file's own: the `rollout` of extras.h. */
HOT int roll_out(const Position *from, int *plies_left, Rng *rng, bool avx2);

/* The copies can stay in registers. */
HOT int rollout_on_copies(const Position *from, int *plies_left, Rng *rng, bool avx2) {
    Rng own_rng = *rng;
    int own_plies = *plies_left, winner = roll_out(from, &own_plies, &own_rng, avx2);
    *rng = own_rng;
    *plies_left = own_plies;
    return winner;
}

WITH_AVX2 static int rollout_with_avx2(const Position *from, int *plies_left, Rng *rng) {
    return rollout_on_copies(from, plies_left, rng, true);
}

static int rollout(const Position *from, int *plies_left, Rng *rng) {
    return instructions_usable() >= INSTRUCTIONS_AVX2
               ? rollout_with_avx2(from, plies_left, rng)
               : rollout_on_copies(from, plies_left, rng, false);
}
