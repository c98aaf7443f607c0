/* Answers a program that asks what its own caches hold. */
#include "include/mpiacct_rcache.h"
#include "probe/rcache/recorder.h"

static uint64_t add_events(uint64_t sum, uint64_t events, uint32_t flags)
{
    return flags & RCACHE_DUMP_SAMPLED ? MPIACCT_UNKNOWN : count_add(sum, events);
}

/* The installed header finds this by name. size is that of the caller's structure. */
__attribute__((visibility("default"))) mpiacct_rcache_reader mpiacct_probe_rcache;

int mpiacct_probe_rcache(struct mpiacct_rcache *out, size_t size)
{
    const struct rcache_dump *dump = recorder_peek();
    uint32_t count = dump ? dump->cache_count : 0;
    struct mpiacct_rcache upper = { 0 }, lower = { 0 };
    uint64_t evictions = 0, misses = 0;

    if (count == 0 || size < sizeof *out)
        return -1;
    for (uint32_t i = 0; i < count; i++) {
        const struct rcache_dump_cache *cache = &dump->caches[i];
        uint32_t flags = cache->flags;
        struct mpiacct_rcache *layer = flags & RCACHE_DUMP_STACKED ? &upper : &lower;

        layer->regions += cache->held.regions;
        layer->bytes += cache->held.bytes;
        evictions = add_events(evictions, cache->evictions, flags);
        misses = add_events(misses, cache->misses, flags);
    }
    /* Stacked caches (UCP's above UCT's) hold the same memory, so report the larger layer. */
    *out = upper.bytes > lower.bytes ? upper : lower;
    out->evictions = evictions;
    out->misses = misses;
    return 0;
}
