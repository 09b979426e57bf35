/* Code that is compiled for several kinds of processor, and chosen among at run time. Every choice
 * gives the same results. */
#pragma once

typedef enum { INSTRUCTIONS_PORTABLE, INSTRUCTIONS_AVX2, INSTRUCTIONS_AVX512 } Instructions;

/* The most that may be used. Only tests and benchmarks lower it, to reach the other paths. */
extern Instructions instructions_ceiling;

/* The best that this processor has, up to the ceiling. */
Instructions instructions_usable(void);

/* For a function that is called only if those are usable. */
#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define WITH_AVX512 __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt")))
#else
#define WITH_AVX2
#define WITH_AVX512
#endif
