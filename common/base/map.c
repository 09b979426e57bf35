#include "common/base/map.h"

#include <stdlib.h>

#include "common/base/check.h"
#include "common/base/rng.h"
#include "common/base/text.h"

uint64_t map_hash(uint64_t seed, const char *key) {
    for (; *key; key++) seed = rng_mix(seed + (unsigned char)text_lower(*key));
    return seed;
}

static size_t home_of(const Map *map, const char *key) {
    return map_hash(map->seed, key) & (map->capacity - 1);
}

/* The slot that holds the key, or the free one where it would go. */
static MapSlot *slot_of(const Map *map, const char *key) {
    size_t index = home_of(map, key);
    while (map->slots[index].key && !text_same(map->slots[index].key, key))
        index = (index + 1) & (map->capacity - 1);
    return &map->slots[index];
}

void *map_get(const Map *map, const char *key) {
    return map->count ? slot_of(map, key)->value : NULL;
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = mem_alloc(map->capacity * sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key) *slot_of(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void map_add(Map *map, const char *key, void *value) {
    if (map->count * 2 >= map->capacity) grow(map);
    MapSlot *slot = slot_of(map, key);
    CHECK(value && !slot->key);
    *slot = (MapSlot){key, value};
    map->count++;
}

void map_remove(Map *map, const char *key) {
    if (!map_get(map, key)) return;
    size_t mask = map->capacity - 1, hole = (size_t)(slot_of(map, key) - map->slots);
    /* Pull back each later entry whose probe passed the hole, so that no tombstone is needed. */
    for (size_t i = (hole + 1) & mask; map->slots[i].key; i = (i + 1) & mask) {
        if (((i - home_of(map, map->slots[i].key)) & mask) < ((i - hole) & mask)) continue;
        map->slots[hole] = map->slots[i];
        hole = i;
    }
    map->slots[hole] = (MapSlot){0};
    map->count--;
}

void map_free(Map *map) {
    free(map->slots);
    *map = (Map){.seed = map->seed};
}
