#include "common/ai/instructions.h"

Instructions instructions_ceiling = INSTRUCTIONS_AVX512;

static Instructions available(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return INSTRUCTIONS_PORTABLE;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")
               ? INSTRUCTIONS_AVX512
               : INSTRUCTIONS_AVX2;
#else
    return INSTRUCTIONS_PORTABLE;
#endif
}

Instructions instructions_usable(void) {
    Instructions best = available();
    return best < instructions_ceiling ? best : instructions_ceiling;
}
