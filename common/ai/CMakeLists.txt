folder_library(common_games Threads::Threads m)
# lanes.h asks for its loops to be vectorised. This needs no OpenMP library, and it is no fault
# where it cannot be done, as under the sanitizers.
target_compile_options(common_ai PRIVATE -fopenmp-simd $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)

# A seed gives the same moves on any processor, so no multiplication may be fused with an addition.
target_compile_options(common_ai PRIVATE -ffp-contract=off -fno-math-errno)

# Nothing here reads input, and the fuzzers' tracing would make a solve take many minutes.
if(TICTACTWO_FUZZ)
  target_compile_options(common_ai PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
