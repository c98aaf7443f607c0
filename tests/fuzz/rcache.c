/*
 * The input is tried as a dump, and as a list of edits to a valid one. A dump that is accepted
 * must also load and be shown, or one process could cost a node all of its data.
 */
#include <string.h>

#include "collector/dumps/kind.h"
#include "common/rcache_dump.h"
#include "tests/support/synthetic.h"

extern const struct dump_kind dump_kind_rcache;

struct edit {
    uint8_t offset_high, offset_low, value;
};

static int ignore_row(void *context, const struct row *row)
{
    (void)context, (void)row;
    return 0;
}

static void try_dump(struct bytes file)
{
    static const char *const queries[] = { "rcache",       "rcache_nodes",   "rcache_time",
                                           "rcache_sizes", "rcache_summary", "rcache_trouble" };
    struct bundle bundle;
    struct error err;

    synthetic_node(&(struct synthetic){ .job_id = 1, .nodes = 1, .ranks_per_node = 1 }, 0, &bundle);
    /* Twice, so that figures get added up. */
    for (int i = 0; i < 2; i++) {
        if (dump_kind_rcache.read(&bundle, "", file, &err) != 0) {
            bundle_free(&bundle);
            return;
        }
    }
    struct store *store = store_open(":memory:", STORE_WRITE, 0, &err);
    if (load_and_free(store, &bundle, &err) != 0)
        abort();
    for (size_t i = 0; i < LENGTH(queries); i++)
        if (store_query(store, &(struct query){ .name = queries[i], .on_row = ignore_row },
                        &(struct caller){ .sees_all = true }, &err) != 0)
            abort();
    store_close(store);
}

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
    static struct rcache_dump dump;

    try_dump((struct bytes){ data, size });

    make_valid(&dump);
    for (size_t i = 0; i + sizeof(struct edit) <= size; i += sizeof(struct edit)) {
        const struct edit *edit = (const struct edit *)(data + i);

        ((uint8_t *)&dump)[(edit->offset_high << 8 | edit->offset_low) % sizeof dump] = edit->value;
    }
    try_dump((struct bytes){ &dump, sizeof dump });
    return 0;
}
