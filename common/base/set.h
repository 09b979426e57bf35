/* A set of 64-bit hashes. {0} is empty; the holder calls set_free. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *slots;
    size_t count, capacity;
} Set;

bool set_has(const Set *set, uint64_t hash);
/* Returns whether it is new. */
bool set_add(Set *set, uint64_t hash);
void set_free(Set *set);
