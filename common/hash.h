/* Keys that are stored depend on these values, so they never change. */
#pragma once

#include <stdint.h>

/* The finalizer of SplitMix64, over the hash so far and one more value. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    hash = hash * UINT64_C(0x9E3779B97F4A7C15) + value + 1;
    hash = (hash ^ hash >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94D049BB133111EB);
    return hash ^ hash >> 31;
}

static inline uint64_t hash_add_text(uint64_t hash, const char *text)
{
    for (; text && *text; text++)
        hash = hash_add(hash, (unsigned char)*text);
    return hash_add(hash, 0);
}
