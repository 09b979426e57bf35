/* What a process on this machine has used. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int64_t cpu_ns; /* on all its threads, in the kernel too */
    int64_t resident_kib, peak_kib;
} Usage;

/* False if there is no such process. */
bool usage_read(int pid, Usage *usage);
