#include "common/bundle/rcache.h"

void rcache_cache_init(struct rcache_cache *cache, enum rcache_state state)
{
    *cache = (struct rcache_cache){
        .state = state,
        .instances = UNKNOWN,
        .start_ms = UNKNOWN,
        .lifetime_ms = UNKNOWN,
        .failures = UNKNOWN,
        .register_ns = UNKNOWN,
        .peak_queued = UNKNOWN,
    };
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        cache->end.figures[figure] = UNKNOWN;
    for (int level = 0; level < RCACHE_LEVELS; level++)
        cache->peaks[level] = cache->limits[level] = UNKNOWN;
}

/* Folds the sign into the lowest bit, so that small steps down are as short as small steps up. */
static void code_difference(struct codec *codec, uint64_t *value, uint64_t previous)
{
    uint64_t difference = *value - previous;
    uint64_t folded = (difference << 1) ^ (0 - (difference >> 63));

    codec_u64(codec, &folded);
    *value = previous + ((folded >> 1) ^ (0 - (folded & 1)));
}

/* Each point is a mask of the figures that changed, and then their changes. */
static void code_point(struct codec *codec, struct rcache_point *point,
                       const struct rcache_point *previous, const struct rcache_point *end)
{
    uint32_t changed = 0;

    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        if (point->figures[figure] != previous->figures[figure])
            changed |= 1u << figure;
    codec_below(codec, &changed, 1u << RCACHE_FIGURES);

    for (int figure = 0; figure < RCACHE_FIGURES; figure++) {
        uint64_t *value = &point->figures[figure];
        uint64_t before = previous->figures[figure];

        if (changed & (1u << figure))
            code_difference(codec, value, before);
        else
            *value = before;
        codec_require(codec,
                      end->figures[figure] == UNKNOWN ? *value == UNKNOWN : *value <= COUNT_MAX,
                      "an rcache sample is out of range");
        codec_require(codec, figure < RCACHE_LEVELS || *value >= before,
                      "an rcache counter runs backwards");
    }
}

static void code_series(struct codec *codec, struct rcache_series *series,
                        const struct rcache_point *end)
{
    codec_list(codec, &series->points);
    if (series->points.count == 0)
        return;
    codec_require(codec, series->points.count <= RCACHE_MAX_POINTS, "an rcache series is too long");
    codec_below(codec, &series->interval_ms, RCACHE_MAX_INTERVAL_MS + 1);
    codec_below(codec, &series->shift, RCACHE_MAX_SHIFT + 1);
    codec_u64(codec, &series->first);
    if (codec->fault)
        return;

    uint64_t step_ms = (uint64_t)series->interval_ms << series->shift;
    codec_require(codec, step_ms > 0 && series->first < COUNT_MAX / step_ms - RCACHE_MAX_POINTS,
                  "an rcache series has an impossible time");

    struct rcache_point previous;
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        previous.figures[figure] = end->figures[figure] == UNKNOWN ? UNKNOWN : 0;
    EACH (point, series->points) {
        code_point(codec, point, &previous, end);
        previous = *point;
    }
}

static void code_cache(struct codec *codec, struct rcache_cache *cache)
{
    codec_text(codec, &cache->name);
    codec_below(codec, &cache->state, RCACHE_STATES);
    codec_count(codec, &cache->instances);
    codec_count(codec, &cache->start_ms);
    codec_count(codec, &cache->lifetime_ms);
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        codec_count(codec, &cache->end.figures[figure]);
    for (int level = 0; level < RCACHE_LEVELS; level++) {
        codec_count(codec, &cache->peaks[level]);
        codec_count(codec, &cache->limits[level]);
    }
    codec_bool(codec, &cache->hits_approximate);
    codec_count(codec, &cache->failures);
    codec_count(codec, &cache->register_ns);
    codec_count(codec, &cache->peak_queued);

    codec_list(codec, &cache->sizes);
    EACH (size, cache->sizes) {
        codec_count(codec, &size->min_bytes);
        codec_count(codec, &size->max_bytes);
        codec_count(codec, &size->regions);
        codec_count(codec, &size->registrations);
    }
    code_series(codec, &cache->series, &cache->end);

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &cache->unread);
}

static void code_process(struct codec *codec, struct rcache_process *process)
{
    codec_u32(codec, &process->pid);
    codec_count(codec, &process->rank);
    codec_text(codec, &process->ucx);
    codec_count(codec, &process->peak_pinned);
    codec_count(codec, &process->peak_locked);
    codec_count(codec, &process->lock_limit);
    codec_list(codec, &process->caches);
    codec_require(codec, process->caches.count > 0, "a process has no rcache record");
    EACH (cache, process->caches)
        code_cache(codec, cache);

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &process->unread);
}

static void code_section(struct codec *codec, void *data)
{
    struct rcache_section *section = data;

    codec_list(codec, &section->processes);
    EACH (process, section->processes)
        code_process(codec, process);

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &section->unread);
}

static void drop_series(void *data)
{
    struct rcache_section *section = data;

    EACH (process, section->processes)
        EACH (cache, process->caches)
            cache->series = (struct rcache_series){ 0 };
}

const struct data_kind data_kind_rcache = {
    .tag = TAG_RCACHE,
    .size = sizeof(struct rcache_section),
    .code = code_section,
    .drop_detail = drop_series,
};
