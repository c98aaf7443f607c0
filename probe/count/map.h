/* A hash table from keys other than 0 to pointers, for one thread at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "probe/count/relaxed.h"

struct map_slot {
    uint64_t key;
    void *value;
};

struct map {
    struct map_slot *slots;
    uint32_t mask, count;
};

extern struct map_slot map_no_slots[1];
/* clang-format off */
#define EMPTY_MAP { .slots = map_no_slots }
/* clang-format on */

enum { MAP_HASH_BITS = 24 };

static inline uint32_t map_hash(uint64_t key)
{
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> (64 - MAP_HASH_BITS));
}

/* NULL if the key is absent. */
static inline void *map_find(const struct map *map, uint64_t key)
{
    for (uint32_t index = map_hash(key);; index++) {
        const struct map_slot *slot = &map->slots[index & map->mask];
        if (LIKELY(slot->key == key) || !slot->key)
            return slot->value;
    }
}

/* Adds or replaces, and charges any growth to the store. Fails only if memory runs out. */
bool map_put(struct map *map, uint64_t key, void *value);

/* Returns the value that the key had, or NULL. */
void *map_take(struct map *map, uint64_t key);

/* The bytes that adding a key would allocate. */
size_t map_growth(const struct map *map);

void map_clear(struct map *map);
