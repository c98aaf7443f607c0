#include "probe/rcache/record.h"

#include <stdio.h>
#include <string.h>

#include "probe/rcache/series.h"

/* XPMEM makes a cache for each peer, which must not crowd out the others. */
enum { MOST_OF_ONE_NAME = 4 };

uint64_t record_limit(size_t limit)
{
    return limit < RCACHE_NO_LIMIT ? limit : RCACHE_NO_LIMIT;
}

static struct rcache_dump_cache *add_record(struct rcache_dump *dump, const char *name,
                                            const uint64_t limits[RCACHE_LEVELS], uint64_t now_ms)
{
    struct rcache_dump_cache *cache = &dump->caches[dump->cache_count];

    snprintf(cache->name, sizeof cache->name, "%s", name);
    memcpy(cache->limits, limits, sizeof cache->limits);
    cache->last_bin = RCACHE_DUMP_BINS - 1;
    cache->created_ms = now_ms;
    cache->seen_ms = now_ms;
    series_start(dump, cache, now_ms);
    dump->cache_count++;
    return cache;
}

static struct rcache_dump_cache *choose_record(struct rcache_dump *dump, const char *name,
                                               const uint64_t limits[RCACHE_LEVELS],
                                               uint64_t now_ms)
{
    struct rcache_dump_cache *namesake = NULL;
    uint32_t count = dump->cache_count;
    int namesakes = 0;

    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(dump->caches[i].name, name) != 0)
            continue;
        namesake = &dump->caches[i];
        namesakes++;
        if (namesake->live == 0)
            return namesake;
    }
    if (namesakes < MOST_OF_ONE_NAME && count < RCACHE_DUMP_CACHES - 1)
        return add_record(dump, name, limits, now_ms);
    if (namesake)
        return namesake;
    if (count < RCACHE_DUMP_CACHES)
        return add_record(dump, "(others)", limits, now_ms);
    return &dump->caches[RCACHE_DUMP_CACHES - 1];
}

/* Leaves out the address or number by which UCX tells caches of one kind apart. */
static void plain_name(char plain[RCACHE_DUMP_NAME], const char *name)
{
    const char *address = strstr(name, "_0x");
    size_t length = address ? (size_t)(address - name) : strcspn(name, "[");

    snprintf(plain, RCACHE_DUMP_NAME, "%.*s", (int)length, name);
}

struct rcache_dump_cache *record_claim(struct rcache_dump *dump, const char *name,
                                       const uint64_t limits[RCACHE_LEVELS], uint64_t now_ms)
{
    char plain[RCACHE_DUMP_NAME];

    plain_name(plain, name);
    struct rcache_dump_cache *cache = choose_record(dump, plain, limits, now_ms);
    series_advance(dump, cache, now_ms);

    for (int level = 0; level < RCACHE_LEVELS; level++)
        if (cache->limits[level] != limits[level])
            cache->limits[level] = UNKNOWN;
    cache->retired.regions = 0;
    cache->retired.bytes = 0;
    for (int bin = 0; bin < RCACHE_DUMP_BINS; bin++)
        cache->retired.bins[bin] = 0;
    if (++cache->live > cache->most_live)
        cache->most_live = cache->live;
    return cache;
}

void record_release(struct rcache_dump_cache *cache)
{
    cache->live--;
}
