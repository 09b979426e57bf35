folder_library(common_games Threads::Threads m)
# lanes.h asks for its loops to be vectorised. This needs no OpenMP library.
target_compile_options(common_ai PRIVATE -fopenmp-simd)

# Nothing here reads input, and the fuzzers' tracing would make a solve take many minutes.
if(TICTACTWO_FUZZ)
  target_compile_options(common_ai PRIVATE -fno-sanitize=fuzzer-no-link)
endif()
