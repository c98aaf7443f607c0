#include "common/clock.h"
#include "common/launch.h"
#include "store/table.h"

static void cell_limit(struct table_rows *rows, uint64_t limit)
{
    cell_count(rows, limit == RCACHE_NO_LIMIT ? UNKNOWN : limit);
}

static void cell_milliseconds(struct table_rows *rows, uint64_t milliseconds)
{
    cell_seconds(rows, milliseconds > COUNT_MAX / NS_PER_MS ? UNKNOWN : milliseconds * NS_PER_MS);
}

static void add_row(struct table_rows *rows, const struct rcache_process *process,
                    const struct rcache_cache *cache, uint64_t state)
{
    cell_count(rows, process->rank);
    cell_count(rows, process->pid);
    cell_text(rows, process->ucx);
    cell_count(rows, process->peak_pinned);
    cell_count(rows, process->peak_locked);
    cell_limit(rows, process->lock_limit);
    cell_text(rows, cache->name);
    cell_count(rows, state);
    cell_count(rows, cache->instances);
    cell_milliseconds(rows, cache->start_ms);
    cell_milliseconds(rows, cache->lifetime_ms);
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        cell_count(rows, cache->end.figures[figure]);
    for (int level = 0; level < RCACHE_LEVELS; level++)
        cell_count(rows, cache->peaks[level]);
    for (int level = 0; level < RCACHE_LEVELS; level++)
        cell_limit(rows, cache->limits[level]);
    cell_count(rows, cache->hits_approximate);
    cell_count(rows, cache->failures);
    cell_seconds(rows, cache->register_ns);
    cell_count(rows, cache->peak_queued);
}

static int compare_processes(const void *left, const void *right)
{
    const struct rcache_process *one = left, *other = right;

    return one->rank != other->rank ? COMPARE(one->rank, other->rank)
                                    : COMPARE(one->pid, other->pid);
}

/* A rank that left no dump did not use UCX, unless some dump was lost. */
static void add_ranks_without_dump(struct table_rows *rows)
{
    struct bundle *bundle = &rows->bundle;
    struct rcache_process process = { .peak_pinned = UNKNOWN,
                                      .peak_locked = UNKNOWN,
                                      .lock_limit = UNKNOWN };
    struct rcache_cache nothing;

    rcache_cache_init(&nothing, RCACHE_UNAVAILABLE);
    LIST_SORT(&bundle_rcache(bundle)->processes, compare_processes);
    EACH (rank, bundle->ranks) {
        process.rank = rank->rank;
        process.pid = rank->pid;
        if (bundle_rcache(bundle)->processes.count == 0 ||
            !bsearch(&process, bundle_rcache(bundle)->processes.items,
                     bundle_rcache(bundle)->processes.count, sizeof process, compare_processes))
            add_row(rows, &process, &nothing,
                    bundle->step.incomplete ? RCACHE_UNAVAILABLE : UNKNOWN);
    }
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    EACH (process, bundle_rcache(&rows->bundle)->processes)
        EACH (cache, process->caches)
            add_row(rows, process, cache, cache->state);
    if (rows->bundle.step.parts & MONITOR_RCACHE)
        add_ranks_without_dump(rows);
    return 0;
}

/*
 * One row for each cache, and one for a process without any. state is an id in table
 * "rcache_state", and NULL for a rank that did not use UCX. A limit that is not set is NULL.
 */
const struct bundle_table bundle_table_rcache = {
    "rank, pid, ucx, peak_pinned, peak_locked, lock_limit, cache, state, instances, start_time, "
    "lifetime, regions, bytes, unreleased, hits, misses, evictions, invalidations, peak_regions, "
    "peak_bytes, peak_unreleased, max_regions, max_bytes, max_unreleased, hits_approximate, "
    "failures, register_time, peak_queued",
    SECTION_RANKS | SECTION_RCACHE,
    fill,
};
