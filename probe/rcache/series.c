#include "probe/rcache/series.h"

#include "probe/rcache/record.h"

/* The first series that none of the dump's counted records uses. */
static uint32_t find_spare(const struct rcache_dump *dump)
{
    uint32_t used = 0;

    for (uint32_t i = 0; i < dump->cache_count; i++)
        used |= 1u << dump->caches[i].series;
    return (uint32_t)__builtin_ctz(~used);
}

void series_start(struct rcache_dump *dump, struct rcache_dump_cache *cache, uint64_t now_ms)
{
    uint32_t index = find_spare(dump);

    dump->series[index].first = now_ms / dump->interval_ms;
    dump->series[index].shift = 0;
    dump->series[index].count = 0;
    cache->series = index;
}

/* Doubles the interval, keeping the points that end one of the longer ones. */
static void thin(struct rcache_dump *dump, struct rcache_dump_cache *cache)
{
    const struct rcache_dump_series *fine = &dump->series[cache->series];
    uint32_t index = find_spare(dump);
    struct rcache_dump_series *coarse = &dump->series[index];
    uint32_t count = 0;

    for (uint32_t i = 1 - fine->first % 2; i < fine->count; i += 2)
        coarse->points[count++] = fine->points[i];
    coarse->first = fine->first / 2;
    coarse->shift = fine->shift + 1;
    coarse->count = count;
    cache->series = index;
}

static void append(struct rcache_dump_series *series, const struct rcache_dump_cache *cache)
{
    uint32_t count = series->count;

    series->points[count] = (struct rcache_point){ {
        [RCACHE_REGIONS] = cache->held.regions,
        [RCACHE_BYTES] = cache->held.bytes,
        [RCACHE_UNRELEASED] = cache->live ? cache->unreleased : 0,
        [RCACHE_HITS] = rcache_dump_hits(cache),
        [RCACHE_MISSES] = cache->misses,
        [RCACHE_EVICTIONS] = cache->evictions,
        [RCACHE_INVALIDATIONS] = cache->invalidations,
    } };
    series->count = count + 1;
}

void series_advance(struct rcache_dump *dump, struct rcache_dump_cache *cache, uint64_t now_ms)
{
    for (;;) {
        struct rcache_dump_series *series = &dump->series[cache->series];

        if (series->first + series->count >= (now_ms / dump->interval_ms) >> series->shift)
            break;
        if (series->count < RCACHE_DUMP_POINTS)
            append(series, cache);
        else
            thin(dump, cache);
    }
    record_raise(&cache->seen_ms, now_ms);
}
