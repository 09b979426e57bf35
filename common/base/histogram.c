#include "common/base/histogram.h"

enum { STEPS = 1 << HISTOGRAM_STEP_BITS };

static uint64_t bucket_of(uint64_t value) {
    uint64_t shift = 63 - __builtin_clzll(value | STEPS) - HISTOGRAM_STEP_BITS;
    return shift * STEPS + (value >> shift);
}

void histogram_add(Histogram *histogram, uint64_t value) {
    histogram->buckets[bucket_of(value)]++;
    histogram->count++;
    histogram->sum += (double)value;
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

uint64_t histogram_count_up_to(const Histogram *histogram, uint64_t value) {
    uint64_t count = 0;
    for (uint64_t bucket = 0; bucket <= bucket_of(value); bucket++)
        count += histogram->buckets[bucket];
    return count;
}
