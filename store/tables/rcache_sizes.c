#include "store/table.h"

static void fill_cache(struct table_rows *rows, uint64_t rank, const struct rcache_cache *cache)
{
    EACH (size, cache->sizes) {
        cell_count(rows, rank);
        cell_text(rows, cache->name);
        cell_count(rows, size->min_bytes);
        cell_count(rows, size->max_bytes);
        cell_count(rows, size->regions);
        cell_count(rows, size->registrations);
    }
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    EACH (process, bundle_rcache(&rows->bundle)->processes)
        EACH (cache, process->caches)
            fill_cache(rows, process->rank, cache);
    return 0;
}

/* The regions of min_bytes to max_bytes that a cache held at its end, and that it ever made. */
const struct bundle_table bundle_table_rcache_sizes = {
    "rank, cache, min_bytes, max_bytes, regions, registrations",
    SECTION_RCACHE,
    fill,
};
