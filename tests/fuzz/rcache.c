/*
 * The input is tried as a dump, and as a list of edits to a valid one. A dump that is accepted
 * must also load and be shown, or one process could cost a node all of its data.
 */
#include <string.h>

#include "common/dump/rcache.h"
#include "tests/support/dump_fuzz.h"

extern const struct dump_kind dump_kind_rcache;

static void make_valid(struct rcache_dump *dump)
{
    memset(dump, 0, sizeof *dump);
    dump->magic = RCACHE_DUMP_MAGIC;
    dump->version = RCACHE_DUMP_VERSION;
    dump->interval_ms = 1000;
    dump->cache_count = 2;
    for (uint32_t i = 0; i < dump->cache_count; i++) {
        dump->caches[i].name[0] = 'c';
        dump->caches[i].misses = dump->caches[i].evictions = 100;
        dump->caches[i].seen_ms = 9000;
        dump->caches[i].series = i;
        dump->series[i].count = 9;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const queries[] = {
        "rcache",         "rcache_nodes",   "rcache_time", "rcache_sizes",
        "rcache_summary", "rcache_trouble", NULL
    };
    static struct rcache_dump dump;

    try_dump(&dump_kind_rcache, (struct bytes){ data, size }, queries);
    make_valid(&dump);
    edit_dump(&dump, sizeof dump, (struct bytes){ data, size });
    try_dump(&dump_kind_rcache, (struct bytes){ &dump, sizeof dump }, queries);
    return 0;
}
