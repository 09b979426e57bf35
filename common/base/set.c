#include "common/base/set.h"

#include <stdlib.h>

#include "common/base/check.h"
#include "common/base/rng.h"

/* 0 marks an empty slot. */
static uint64_t key_of(uint64_t hash) { return hash ? hash : UINT64_MAX; }

static uint64_t *slot_for(const Set *set, uint64_t key) {
    size_t at = rng_mix(key) & (set->capacity - 1);
    while (set->slots[at] && set->slots[at] != key) at = (at + 1) & (set->capacity - 1);
    return &set->slots[at];
}

static void grow(Set *set) {
    Set old = *set;
    set->capacity = old.capacity ? 2 * old.capacity : 64;
    set->slots = mem_alloc(set->capacity * sizeof *set->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i]) *slot_for(set, old.slots[i]) = old.slots[i];
    free(old.slots);
}

bool set_has(const Set *set, uint64_t hash) { return set->count && *slot_for(set, key_of(hash)); }

bool set_add(Set *set, uint64_t hash) {
    if (set_has(set, hash)) return false;
    if (2 * ++set->count > set->capacity) grow(set);
    *slot_for(set, key_of(hash)) = key_of(hash);
    return true;
}

void set_free(Set *set) {
    free(set->slots);
    *set = (Set){0};
}
