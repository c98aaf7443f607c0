#include "probe/count/map.h"

#include <stdlib.h>
#include <string.h>

#include "probe/count/store.h"

enum { FIRST_SLOTS = 64 };

struct map_slot map_no_slots[1];

static struct map_slot *slot_for(const struct map *map, uint64_t key)
{
    for (uint32_t index = map_hash(key);; index++) {
        struct map_slot *slot = &map->slots[index & map->mask];
        if (slot->key == key || !slot->key)
            return slot;
    }
}

static uint32_t next_slots(const struct map *map)
{
    return map->mask ? (map->mask + 1) * 2 : FIRST_SLOTS;
}

size_t map_growth(const struct map *map)
{
    return map->count >= map->mask / 2 ? next_slots(map) * sizeof *map->slots : 0;
}

static bool grow(struct map *map)
{
    const uint32_t slots = next_slots(map);
    const struct map larger = { calloc(slots, sizeof *map->slots), slots - 1, map->count };

    if (!larger.slots)
        return false;
    for (uint32_t i = 0; i <= map->mask; i++)
        if (map->slots[i].key)
            *slot_for(&larger, map->slots[i].key) = map->slots[i];
    store_charge((larger.mask - map->mask) * sizeof *map->slots);
    if (map->mask)
        free(map->slots);
    *map = larger;
    return true;
}

bool map_put(struct map *map, uint64_t key, void *value)
{
    if (map_growth(map) && !slot_for(map, key)->key && !grow(map))
        return false;

    struct map_slot *slot = slot_for(map, key);
    map->count += !slot->key;
    *slot = (struct map_slot){ key, value };
    return true;
}

void *map_take(struct map *map, uint64_t key)
{
    struct map_slot *hole = slot_for(map, key);
    void *value = hole->value;

    if (!hole->key)
        return NULL;
    *hole = (struct map_slot){ 0 };
    map->count--;
    /* Later keys may have been pushed past the hole, so each finds its place again. */
    for (uint32_t index = (uint32_t)(hole - map->slots) + 1; map->slots[index & map->mask].key;
         index++) {
        const struct map_slot moved = map->slots[index & map->mask];
        map->slots[index & map->mask] = (struct map_slot){ 0 };
        *slot_for(map, moved.key) = moved;
    }
    return value;
}

void map_clear(struct map *map)
{
    if (map->count)
        memset(map->slots, 0, (map->mask + 1) * sizeof *map->slots);
    map->count = 0;
}
