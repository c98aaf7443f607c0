/* The dump's records of caches. */
#pragma once

#include "common/dump/rcache.h"

/* Converts a limit from UCX's representation to the dump's. */
uint64_t record_limit(size_t limit);

/* The record for a cache that was just created. One thread at a time may call these two. */
struct rcache_dump_cache *record_claim(struct rcache_dump *dump, const char *name,
                                       const uint64_t limits[RCACHE_LEVELS], uint64_t now_ms);
void record_release(struct rcache_dump_cache *cache);

static inline unsigned record_bin(uint64_t bytes)
{
    unsigned bin = bytes ? 64 - (unsigned)__builtin_clzll(bytes) : 0;

    return bin < RCACHE_DUMP_BINS ? bin : RCACHE_DUMP_BINS - 1;
}

static inline void record_raise(_Atomic uint64_t *peak, uint64_t value)
{
    uint64_t seen = atomic_load_explicit(peak, memory_order_relaxed);

    while (value > seen && !atomic_compare_exchange_weak(peak, &seen, value))
        continue;
}
