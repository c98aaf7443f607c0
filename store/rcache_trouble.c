#include "store/rcache_trouble.h"

#include <sys/param.h>

#include "common/clock.h"

/* Dropping regions is trouble if it is a large share of the lookups, and frequent or costly. */
struct turnover {
    enum rcache_figure event;
    uint64_t least;
    int percent;
    double per_second;
};

static const struct turnover evicting = { RCACHE_EVICTIONS, 50, 25, 1 };
static const struct turnover invalidating = { RCACHE_INVALIDATIONS, 1000, 50, 100 };
static const double COSTLY_SHARE = 0.01; /* of the cache's life */

enum {
    MIN_GROWTH_POINTS = 8,
    MIN_GROWN_REGIONS = 1000,
    MIN_GROWN_BYTES = 1 << 30,
    GROWTH_PERCENT = 10, /* of the final level, in each quarter of the cache's life */
    NEAR_PERCENT = 90,
    MIN_BACKLOG_BYTES = 1 << 30,
    MIN_LONG_LIFE_POINTS = 8,
};

const char *const trouble_names[TROUBLE_KINDS] = {
    [TROUBLE_EVICTIONS] = "evictions",   [TROUBLE_INVALIDATIONS] = "invalidations",
    [TROUBLE_BYTES_GROW] = "bytes-grow", [TROUBLE_REGIONS_GROW] = "regions-grow",
    [TROUBLE_FAILURES] = "failures",     [TROUBLE_LOCK_LIMIT] = "lock-limit",
    [TROUBLE_BYTE_LIMIT] = "byte-limit", [TROUBLE_REGION_LIMIT] = "region-limit",
    [TROUBLE_BACKLOG] = "backlog",
};

static bool reaches(uint64_t part, int percent, uint64_t whole)
{
    return part != UNKNOWN && whole != UNKNOWN && 100.0 * (double)part >= percent * (double)whole;
}

static void note(struct trouble *worst, const char *cache, uint64_t amount, uint64_t reference,
                 uint64_t cost_ns)
{
    if (amount > worst->amount)
        *worst = (struct trouble){ amount, reference, cost_ns, cache };
}

/* Each dropped region is charged one registration, which keeping it would have saved. */
static bool judge_turnover(struct trouble *worst, const struct rcache_cache *cache,
                           const struct turnover *rule)
{
    const uint64_t *end = cache->end.figures;
    uint64_t dropped = end[rule->event], misses = end[RCACHE_MISSES];
    uint64_t lookups = count_add(end[RCACHE_HITS], misses), cost_ns = cache->register_ns;
    double seconds = (double)cache->lifetime_ms / MS_PER_SECOND;

    if (dropped < rule->least || !reaches(dropped, rule->percent, lookups))
        return false;
    if (cost_ns != UNKNOWN && dropped < misses)
        cost_ns = (uint64_t)((double)cost_ns * ((double)dropped / (double)misses));

    bool costly = cost_ns != UNKNOWN && (double)cost_ns / NS_PER_SECOND >= COSTLY_SHARE * seconds;
    if (!costly && (double)dropped < rule->per_second * seconds)
        return false;
    note(worst, cache->name, dropped, lookups, cost_ns);
    return true;
}

/* The first quarter is not looked at, since every cache fills as a program starts. */
static void judge_growth(struct trouble *worst, const struct rcache_cache *cache,
                         enum rcache_figure level, uint64_t least)
{
    const struct rcache_point *points = cache->series.points.items;
    size_t count = cache->series.points.count;
    uint64_t end = cache->end.figures[level];

    if (count < MIN_GROWTH_POINTS || end < least)
        return;
    for (size_t quarter = 1; quarter < 4; quarter++) {
        uint64_t before = points[count * quarter / 4 - 1].figures[level];
        uint64_t after = points[count * (quarter + 1) / 4 - 1].figures[level];

        if (after < before || !reaches(after - before, GROWTH_PERCENT, end))
            return;
    }
    note(worst, cache->name, end, points[count / 2 - 1].figures[level], UNKNOWN);
}

static bool is_set(uint64_t limit)
{
    return limit < RCACHE_NO_LIMIT;
}

static void judge_limit(struct trouble *worst, const struct rcache_cache *cache,
                        enum rcache_figure level)
{
    uint64_t limit = cache->limits[level];

    /* A shared record's peak is a sum, which says nothing of any one cache. */
    if (cache->instances == 1 && is_set(limit) && reaches(cache->peaks[level], NEAR_PERCENT, limit))
        note(worst, cache->name, cache->peaks[level], limit, UNKNOWN);
}

/* UCX also counts ranges that it never registered, and those hold no memory. */
static uint64_t backlog_at(const struct rcache_point *point)
{
    const uint64_t unreleased = point->figures[RCACHE_UNRELEASED];
    const uint64_t registered = point->figures[RCACHE_BYTES];

    return unreleased == UNKNOWN || registered == UNKNOWN ? 0 : MIN(unreleased, registered);
}

/* Samples count and the true peak does not, since the very next miss may have cleared that. */
static void judge_backlog(struct trouble *worst, const struct rcache_cache *cache)
{
    const size_t count = cache->series.points.count;
    const uint64_t limit = cache->limits[RCACHE_UNRELEASED];
    uint64_t most = 0;

    /* The last point is the cache's end. */
    for (size_t i = 0; i + 1 < count; i++)
        most = MAX(most, backlog_at(&cache->series.points.items[i]));
    /* A long run that frees its buffers only on the way out has lost nothing. */
    if (most >= MIN_BACKLOG_BYTES || count < MIN_LONG_LIFE_POINTS)
        most = MAX(most, backlog_at(&cache->end));
    /* Past its limit, UCX cleans up by itself. */
    if (most >= MIN_BACKLOG_BYTES && most <= limit)
        note(worst, cache->name, most, is_set(limit) ? limit : UNKNOWN, UNKNOWN);
}

static void judge_cache(struct trouble *found, const struct rcache_cache *cache,
                        uint64_t lock_limit)
{
    bool thrashes = judge_turnover(&found[TROUBLE_EVICTIONS], cache, &evicting);

    judge_turnover(&found[TROUBLE_INVALIDATIONS], cache, &invalidating);
    if (!is_set(cache->limits[RCACHE_BYTES]) && !is_set(cache->limits[RCACHE_REGIONS])) {
        judge_growth(&found[TROUBLE_BYTES_GROW], cache, RCACHE_BYTES, MIN_GROWN_BYTES);
        if (found[TROUBLE_BYTES_GROW].amount == 0)
            judge_growth(&found[TROUBLE_REGIONS_GROW], cache, RCACHE_REGIONS, MIN_GROWN_REGIONS);
    }
    judge_backlog(&found[TROUBLE_BACKLOG], cache);
    if (cache->failures != UNKNOWN)
        note(&found[TROUBLE_FAILURES], cache->name, cache->failures,
             is_set(lock_limit) ? lock_limit : UNKNOWN, UNKNOWN);
    if (!thrashes) {
        judge_limit(&found[TROUBLE_BYTE_LIMIT], cache, RCACHE_BYTES);
        judge_limit(&found[TROUBLE_REGION_LIMIT], cache, RCACHE_REGIONS);
    }
}

/* A process that is past the limit has the privilege to ignore it. */
static void judge_lock_limit(struct trouble *worst, uint64_t bytes, uint64_t limit)
{
    if (is_set(limit) && bytes <= limit && reaches(bytes, NEAR_PERCENT, limit))
        note(worst, NULL, bytes, limit, UNKNOWN);
}

void trouble_find(const struct rcache_process *process, struct trouble found[TROUBLE_KINDS])
{
    for (int kind = 0; kind < TROUBLE_KINDS; kind++)
        found[kind] = (struct trouble){ 0 };
    EACH (cache, process->caches)
        judge_cache(found, cache, process->lock_limit);
    /* The kernel holds each of the two against the limit separately. */
    judge_lock_limit(&found[TROUBLE_LOCK_LIMIT], process->peak_pinned, process->lock_limit);
    judge_lock_limit(&found[TROUBLE_LOCK_LIMIT], process->peak_locked, process->lock_limit);
}
