/* A playout that runs many games side by side, one in each lane of the vector registers.
 *
 * The including file first defines `Word`, an unsigned type of 32 or 64 bits, and `WORDS`, how many
 * hold a position. It then defines the four lane_ functions, and gets `lanes_playout`. Its
 * lane_step is ordinary C for one game, with no branch: the compiler turns the loop around it into
 * vector code of whatever width the processor has. */
#pragma once

#include "common/ai/instructions.h"
#include "common/ai/playout.h"
#include "common/base/rng.h"

#define UNROLLED _Pragma("GCC unroll 16")

/* A mask is a Word of all ones for true, or 0 for false. */
HOT Word mask_if(bool condition) { return -(Word)condition; }
HOT Word mask_choose(Word mask, Word yes, Word no) { return (yes & mask) | (no & ~mask); }

typedef struct {
    Word open;   /* a mask: the game was not yet over */
    Word played; /* a mask: the dice named a move. If not, the step is undone and tried again. */
} LaneStep;

/* Fills a position that is all zeros with the usual start. */
HOT void lane_start(Word position[WORDS]);
/* Tries a ply with 16 random bits. It may leave anything behind unless both masks are true. */
HOT LaneStep lane_step(Word position[WORDS], uint32_t dice);
/* Of a finished game: 1 for the seat to move, 2 for the other, or 0. */
HOT int lane_winner(const Word position[WORDS]);
/* Sets each cell to 1 for the seat to move and 2 for the other, and counts the legal moves. */
static int lane_show(const Word position[WORDS], uint8_t seats[SCENE_MAX_CELLS]);

/* A number below `count`. The few throws that would favour some numbers are not `fair`. */
HOT Word lanes_roll(uint32_t dice, Word count, Word *fair) {
    int32_t sides = (int32_t)count + !(int32_t)count, product = (int32_t)dice * sides;
    /* Vector units divide only floats, which is exact enough for so few bits. */
    int32_t surplus = 0x10000 - sides * (int32_t)(0x1p16f / (float)sides);
    *fair = (Word)((surplus - 1 - (product & 0xffff)) >> 31);
    return (Word)(product >> 16);
}

enum { WORD_LEVELS = sizeof(Word) == 8 ? 6 : 5 };

/* Sets sums[k] to the number of bits in each field of 2^k, and returns the total. Few vector units
 * can count bits, and these sums also lead to any one of them. */
HOT Word lanes_count(Word bits, Word sums[WORD_LEVELS + 1]) {
    sums[0] = bits;
    UNROLLED for (int level = 0; level < WORD_LEVELS; level++) {
        int width = 1 << level;
        Word halves = (Word)-1 / (((Word)1 << width) + 1), sum = sums[level];
        sums[level + 1] = level == 0   ? sum - (sum >> 1 & halves)
                          : level == 1 ? (sum & halves) + (sum >> 2 & halves)
                                       : (sum + (sum >> width)) & halves;
    }
    return sums[WORD_LEVELS];
}

/* The place of the set bit that has `n` others below it. */
HOT Word lanes_find(const Word sums[WORD_LEVELS + 1], Word n) {
    Word place = 0;
    UNROLLED for (int level = WORD_LEVELS - 1; level >= 0; level--) {
        Word below = sums[level] >> place & (((Word)2 << level) - 1);
        Word beyond = ((n - below) >> (8 * sizeof n - 1)) - 1; /* a mask: n >= below */
        n -= below & beyond;
        place |= ((Word)1 << level) & beyond;
    }
    return place;
}

/* A finished game waits in its lane until the round ends. */
enum { LANES = 64, ROUND_STEPS = 8 };

typedef struct {
    _Alignas(64) Word positions[WORDS][LANES];
    Word plies[LANES];
    Word open[LANES],
        running[LANES]; /* masks from the last step; running is also within the limit */
    Word limits[LANES]; /* of plies; 0 in a lane with no game */
    uint32_t a[LANES], b[LANES], c[LANES], throws; /* an SFC32 generator for each lane */
    _Alignas(64) uint16_t dice[ROUND_STEPS][LANES];
} Lanes;

HOT void lanes_throw(Lanes *lanes) {
    for (int step = 0; step < ROUND_STEPS; step += 2) {
        uint32_t throws = lanes->throws++;
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            uint32_t b = lanes->b[i], c = lanes->c[i], bits = lanes->a[i] + b + throws;
            lanes->a[i] = b ^ b >> 9;
            lanes->b[i] = c + (c << 3);
            lanes->c[i] = (c << 21 | c >> 11) + bits;
            lanes->dice[step][i] = (uint16_t)bits;
            lanes->dice[step + 1][i] = (uint16_t)(bits >> 16);
        }
    }
}

HOT void lanes_read(const Lanes *lanes, int lane, Word position[WORDS]) {
    UNROLLED for (int word = 0; word < WORDS; word++) position[word] = lanes->positions[word][lane];
}

HOT void lanes_step_one(Lanes *lanes, int lane, uint32_t dice) {
    Word position[WORDS];
    lanes_read(lanes, lane, position);
    LaneStep step = lane_step(position, dice);
    Word running = step.open & mask_if(lanes->plies[lane] != lanes->limits[lane]);
    Word moved = running & step.played;
    UNROLLED for (int word = 0; word < WORDS; word++) lanes->positions[word][lane] =
        mask_choose(moved, position[word], lanes->positions[word][lane]);
    lanes->open[lane] = step.open;
    lanes->running[lane] = running;
    lanes->plies[lane] += moved & 1;
}

HOT void lanes_step(Lanes *lanes, int step) {
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) lanes_step_one(lanes, lane, lanes->dice[step][lane]);
}

/* From the seat to move and the other, as 1 and 2, to seats. */
HOT int lanes_seat(int side, Word plies) { return plies % 2 ? side * 2 % 3 : side; }

static void lanes_show(const Playout *playout, const Lanes *before, const Lanes *after) {
    for (int lane = 0; lane < LANES; lane++) {
        if (before->plies[lane] == after->plies[lane]) continue;
        Word position[WORDS];
        PlayoutStep step = {lane, (int)before->plies[lane]};
        lanes_read(before, lane, position);
        step.choices = lane_show(position, step.seats);
        lanes_read(after, lane, position);
        lane_show(position, step.seats);
        for (int cell = 0; cell < SCENE_MAX_CELLS; cell++)
            step.seats[cell] = lanes_seat(step.seats[cell], after->plies[lane]);
        playout->watch(playout->context, &step);
    }
}

HOT void lanes_begin_game(Lanes *lanes, int lane, int move_limit) {
    Word position[WORDS] = {0};
    lane_start(position);
    UNROLLED for (int word = 0; word < WORDS; word++) lanes->positions[word][lane] = position[word];
    lanes->plies[lane] = 0;
    lanes->limits[lane] = move_limit;
}

/* Counts the games that have ended and begins others in their lanes. Returns how many ended. */
HOT int lanes_renew(Lanes *lanes, const Playout *playout, uint64_t *unplayed) {
    int ended[LANES], count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        ended[count] = lane;
        count += (lanes->limits[lane] & ~lanes->running[lane]) != 0;
    }
    for (int i = 0; i < count; i++) {
        Word position[WORDS], plies = lanes->plies[ended[i]];
        lanes_read(lanes, ended[i], position);
        int winner = lanes->open[ended[i]] ? 0 : lanes_seat(lane_winner(position), plies);
        playout->tally->games[plies][winner]++;
        lanes_begin_game(lanes, ended[i], *unplayed ? playout->move_limit : 0);
        *unplayed -= *unplayed > 0;
    }
    return count;
}

HOT void lanes_play(const Playout *playout) {
    Lanes lanes = {0}, before;
    Rng rng = {playout->seed};
    uint64_t unplayed = playout->games;
    for (int lane = 0; lane < LANES; lane++) {
        lanes.a[lane] = (uint32_t)rng_next(&rng);
        lanes.b[lane] = (uint32_t)rng_next(&rng);
        lanes.c[lane] = (uint32_t)rng_next(&rng);
        lanes_begin_game(&lanes, lane, unplayed ? playout->move_limit : 0);
        unplayed -= unplayed > 0;
    }
    /* Every game that is begun is played out: dropping the unfinished would favour short ones. */
    for (uint64_t ended = 0; ended < playout->games;
         ended += lanes_renew(&lanes, playout, &unplayed)) {
        lanes_throw(&lanes);
        for (int step = 0; step < ROUND_STEPS; step++) {
            if (playout->watch) before = lanes;
            lanes_step(&lanes, step);
            if (playout->watch) lanes_show(playout, &before, &lanes);
        }
    }
}

WITH_AVX2 static void lanes_play_with_avx2(const Playout *playout) { lanes_play(playout); }
WITH_AVX512 static void lanes_play_with_avx512(const Playout *playout) { lanes_play(playout); }

static void lanes_playout(const Playout *playout) {
    if (instructions_usable() == INSTRUCTIONS_AVX512)
        lanes_play_with_avx512(playout);
    else if (instructions_usable() == INSTRUCTIONS_AVX2)
        lanes_play_with_avx2(playout);
    else
        lanes_play(playout);
}
