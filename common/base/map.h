/* A hash table from text to pointers that ignores ASCII letter case. It borrows its keys, which
 * must stay unchanged while they are in it. {0} is empty; a random `seed` keeps strangers from
 * choosing keys that collide. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *key;
    void *value;
} MapSlot;

typedef struct {
    MapSlot *slots;
    size_t count, capacity;
    uint64_t seed;
} Map;

void *map_get(const Map *map, const char *key);
/* The key must be absent, and the value not NULL. */
void map_add(Map *map, const char *key, void *value);
void map_remove(Map *map, const char *key);
void map_free(Map *map);

uint64_t map_hash(uint64_t seed, const char *key);
