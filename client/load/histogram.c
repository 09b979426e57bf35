#include "client/load/histogram.h"

enum { STEPS = 1 << HISTOGRAM_STEP_BITS };

void histogram_add(Histogram *histogram, uint64_t value) {
    int shift = 63 - __builtin_clzll(value | STEPS) - HISTOGRAM_STEP_BITS;
    histogram->buckets[shift * STEPS + (value >> shift)]++;
    histogram->count++;
    if (value > histogram->highest) histogram->highest = value;
}

uint64_t histogram_percentile(const Histogram *histogram, double share) {
    if (!histogram->count) return 0;
    uint64_t bucket = 0, seen = histogram->buckets[0];
    while (!seen || (double)seen < share * (double)histogram->count)
        seen += histogram->buckets[++bucket];
    uint64_t shift = bucket < STEPS ? 0 : bucket / STEPS - 1;
    uint64_t top = ((bucket - shift * STEPS + 1) << shift) - 1;
    return top < histogram->highest ? top : histogram->highest;
}
