/* Reads what the probe saw of UCX's registration caches in one process. */
#include <string.h>

#include "collector/dumps/kind.h"
#include "common/dump/rcache.h"

/* After the MPI dumps, which say what rank a process is. */
enum { READ_ORDER = 50 };

/* No process comes near this, and a few such values can be added without overflow. */
#define MAX_FIGURE (UINT64_C(1) << 60)

static bool is_limit(uint64_t limit)
{
    return limit <= RCACHE_NO_LIMIT || limit == UNKNOWN;
}

static bool amount_is_sound(const struct rcache_dump_amount *amount)
{
    uint64_t all = amount->regions | amount->bytes;

    for (int bin = 0; bin < RCACHE_DUMP_BINS; bin++)
        all |= amount->bins[bin];
    return all < MAX_FIGURE;
}

static bool series_is_sound(const struct rcache_dump_series *series, uint32_t interval_ms)
{
    uint64_t all = 0;

    if (series->count > RCACHE_DUMP_POINTS || series->shift > RCACHE_MAX_SHIFT)
        return false;
    uint64_t most_points = MAX_FIGURE / ((uint64_t)interval_ms << series->shift);
    for (uint32_t i = 0; i < series->count; i++)
        for (int figure = 0; figure < RCACHE_FIGURES; figure++)
            all |= series->points[i].figures[figure];
    return all < MAX_FIGURE && series->first < most_points;
}

static bool cache_is_sound(const struct rcache_dump *dump, const struct rcache_dump_cache *cache)
{
    uint64_t all = cache->owner_hits | cache->other_hits | cache->misses | cache->evictions |
                   cache->invalidations | cache->failures | cache->register_ns |
                   cache->peak_regions | cache->peak_bytes | cache->peak_unreleased |
                   cache->unreleased | cache->seen_ms;

    for (int bin = 0; bin < RCACHE_DUMP_BINS; bin++)
        all |= cache->registrations[bin];
    for (int level = 0; level < RCACHE_LEVELS; level++)
        if (!is_limit(cache->limits[level]))
            return false;
    return all < MAX_FIGURE && is_limit(cache->peak_queued) &&
           cache->created_ms <= cache->seen_ms && amount_is_sound(&cache->held) &&
           amount_is_sound(&cache->retired) && cache->series <= RCACHE_DUMP_CACHES &&
           series_is_sound(&dump->series[cache->series], dump->interval_ms);
}

static int load_dump(struct rcache_dump *dump, struct bytes file, struct error *err)
{
    if (file.size < RCACHE_DUMP_HEADER)
        return fail(err, "it is too short to be an rcache dump");
    memcpy(dump, file.data, file.size < sizeof *dump ? file.size : sizeof *dump);
    if (dump->magic != RCACHE_DUMP_MAGIC)
        return fail(err, "it is not an rcache dump");
    if (dump->version != RCACHE_DUMP_VERSION)
        return fail(err, "its format is version %u, and this collector reads %d", dump->version,
                    RCACHE_DUMP_VERSION);
    if (dump->cache_count > RCACHE_DUMP_CACHES || dump->interval_ms == 0 ||
        dump->interval_ms > RCACHE_MAX_INTERVAL_MS || !is_limit(dump->task) ||
        !is_limit(dump->lock_limit) || (dump->peak_pinned | dump->peak_locked) >= MAX_FIGURE)
        return fail(err, "its header is damaged");
    if (dump->cache_count > 0 && file.size < sizeof *dump)
        return fail(err, "it is cut short");
    for (uint32_t i = 0; i < dump->cache_count; i++)
        if (!cache_is_sound(dump, &dump->caches[i]))
            return fail(err, "the record of cache %u is damaged", i + 1);
    return 0;
}

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

static void read_levels(struct rcache_cache *cache, const struct rcache_dump_cache *from)
{
    uint64_t *end = cache->end.figures;

    end[RCACHE_REGIONS] = from->held.regions + from->retired.regions;
    end[RCACHE_BYTES] = from->held.bytes + from->retired.bytes;
    /* A kill can fall between raising a level and its peak. */
    cache->peaks[RCACHE_REGIONS] = larger(from->peak_regions, from->held.regions);
    cache->peaks[RCACHE_BYTES] = larger(from->peak_bytes, from->held.bytes);
    if (from->flags & RCACHE_DUMP_SAMPLED) {
        cache->peak_queued = from->peak_queued;
    } else if (!(from->flags & RCACHE_DUMP_NO_BACKLOG)) {
        end[RCACHE_UNRELEASED] = from->unreleased;
        cache->peaks[RCACHE_UNRELEASED] = from->peak_unreleased;
    }
}

static void read_events(struct rcache_cache *cache, const struct rcache_dump_cache *from)
{
    uint64_t *end = cache->end.figures;

    if (!(from->flags & RCACHE_DUMP_NO_HITS)) {
        end[RCACHE_HITS] = rcache_dump_hits(from);
        cache->hits_approximate = from->flags & RCACHE_DUMP_INLINE_HITS;
    }
    end[RCACHE_MISSES] = from->misses;
    end[RCACHE_EVICTIONS] = from->evictions;
    end[RCACHE_INVALIDATIONS] = from->invalidations;
    if (!(from->flags & RCACHE_DUMP_STACKED)) {
        cache->failures = from->failures;
        cache->register_ns = from->register_ns;
    }
}

static void read_sizes(struct arena *arena, struct rcache_cache *cache,
                       const struct rcache_dump_cache *from)
{
    for (uint32_t bin = 0; bin < RCACHE_DUMP_BINS; bin++) {
        uint64_t regions = from->held.bins[bin] + from->retired.bins[bin];
        uint64_t bound = UINT64_C(1) << bin;

        if (regions == 0 && from->registrations[bin] == 0)
            continue;
        *LIST_ADD(arena, &cache->sizes) = (struct rcache_size){
            .min_bytes = bin <= from->first_bin ? 0 : bound / 2,
            .max_bytes = bin >= from->last_bin ? UNKNOWN : bound - 1,
            .regions = regions,
            .registrations = cache->state == RCACHE_SAMPLED ? UNKNOWN : from->registrations[bin],
        };
    }
}

/*
 * A hit can be taken back, and a running process's dump is not copied in one instant, so counters
 * are held between the point before and the end.
 */
static void read_series(struct arena *arena, struct rcache_cache *cache,
                        const struct rcache_dump_series *from, uint32_t interval_ms)
{
    const uint64_t *end = cache->end.figures;
    struct rcache_point point = { 0 };

    cache->series.interval_ms = interval_ms;
    cache->series.shift = from->shift;
    cache->series.first = from->first;
    for (uint32_t i = 0; i < from->count; i++) {
        for (int figure = 0; figure < RCACHE_FIGURES; figure++) {
            uint64_t value = from->points[i].figures[figure];

            if (figure >= RCACHE_LEVELS)
                value = larger(point.figures[figure], value < end[figure] ? value : end[figure]);
            point.figures[figure] = end[figure] == UNKNOWN ? UNKNOWN : value;
        }
        *LIST_ADD(arena, &cache->series.points) = point;
    }
    *LIST_ADD(arena, &cache->series.points) = cache->end;
}

/* The second cache of a name is "name#2". */
static const char *read_name(struct arena *arena, const struct rcache_dump *dump, uint32_t index)
{
    const char *name = arena_text(arena, dump->caches[index].name, RCACHE_DUMP_NAME);
    unsigned number = 1;

    for (uint32_t i = 0; i < index; i++)
        number += strncmp(dump->caches[i].name, dump->caches[index].name, RCACHE_DUMP_NAME) == 0;
    return number == 1 ? name : arena_printf(arena, "%s#%u", name, number);
}

static void read_cache(struct arena *arena, struct rcache_cache *cache,
                       const struct rcache_dump *dump, uint32_t index)
{
    const struct rcache_dump_cache *from = &dump->caches[index];
    bool used = from->peak_regions > 0 || from->misses > 0;
    /* Killed before its first sample, a sampled cache may have held anything. */
    bool unseen =
        from->flags & RCACHE_DUMP_SAMPLED && from->live && from->seen_ms == from->created_ms;

    rcache_cache_init(cache, unseen ? RCACHE_UNAVAILABLE : RCACHE_EMPTY);
    cache->name = read_name(arena, dump, index);
    cache->instances = from->most_live;
    memcpy(cache->limits, from->limits, sizeof cache->limits);
    if (!used)
        return;

    cache->state = from->flags & RCACHE_DUMP_SAMPLED ? RCACHE_SAMPLED : RCACHE_ACTIVE;
    cache->start_ms = from->created_ms;
    cache->lifetime_ms = from->seen_ms - from->created_ms;
    read_levels(cache, from);
    if (cache->state == RCACHE_ACTIVE)
        read_events(cache, from);
    read_sizes(arena, cache, from);
    read_series(arena, cache, &dump->series[from->series], dump->interval_ms);
}

/* Ranks in containers of their own can share a process id, and then the launcher's number tells. */
static uint64_t find_rank(const struct bundle *bundle, const struct rcache_dump *dump)
{
    uint64_t found = dump->task;
    size_t matches = 0;

    EACH (rank, bundle->ranks) {
        if (rank->pid == dump->pid) {
            found = rank->rank;
            matches++;
        }
    }
    return matches == 1 ? found : dump->task;
}

static int read_dump(struct bundle *bundle, const char *file_name, struct bytes file,
                     struct error *err)
{
    struct arena *arena = &bundle->arena;
    struct rcache_dump dump = { 0 }; /* a copy, since the file's bytes may lack its alignment */

    (void)file_name;
    if (load_dump(&dump, file, err))
        return -1;

    struct rcache_process *process = LIST_ADD(arena, &bundle_rcache(bundle)->processes);
    process->pid = dump.pid;
    process->rank = find_rank(bundle, &dump);
    process->ucx = dump.ucx[0] ? arena_text(arena, dump.ucx, sizeof dump.ucx) : NULL;
    process->peak_pinned = dump.memory_known ? dump.peak_pinned : UNKNOWN;
    process->peak_locked = dump.memory_known ? dump.peak_locked : UNKNOWN;
    process->lock_limit = dump.lock_limit;
    for (uint32_t i = 0; i < dump.cache_count; i++)
        read_cache(arena, LIST_ADD(arena, &process->caches), &dump, i);
    if (dump.unreadable > 0)
        rcache_cache_init(LIST_ADD(arena, &process->caches), RCACHE_UNAVAILABLE);
    if (process->caches.count == 0)
        rcache_cache_init(LIST_ADD(arena, &process->caches), RCACHE_NO_CACHE);
    return 0;
}

const struct dump_kind dump_kind_rcache = {
    .suffix = RCACHE_DUMP_SUFFIX,
    .max_bytes = sizeof(struct rcache_dump),
    .order = READ_ORDER,
    .read = read_dump,
};
