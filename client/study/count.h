/* Large counts as people write them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define COUNT_MAX UINT64_C(1000000000000000)

/* Takes 1000000000, 1,000,000,000, 1_000_000_000, 1e9 and 2.5e6: any whole number from 1 to
 * COUNT_MAX. */
bool count_read(const char *text, uint64_t *count);

typedef struct {
    char text[28];
} CountText;

/* "1,000,000" */
CountText count_write(uint64_t count);
