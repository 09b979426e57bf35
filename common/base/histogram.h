/* Counts of durations in buckets that are at most 1/64 wide, for percentiles in constant space.
 * {0} is empty. */
#pragma once

#include <stdint.h>

enum { HISTOGRAM_STEP_BITS = 6 };

typedef struct {
    uint64_t count, highest;
    double sum;
    uint64_t buckets[64 << HISTOGRAM_STEP_BITS];
} Histogram;

void histogram_add(Histogram *histogram, uint64_t value);

/* A value that at least `share` (0 to 1) of those added do not exceed; 0 if there are none. */
uint64_t histogram_percentile(const Histogram *histogram, double share);
/* How many of those added do not exceed `value`, give or take those within a 64th of it. */
uint64_t histogram_count_up_to(const Histogram *histogram, uint64_t value);
