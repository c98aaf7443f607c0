/* From dumps, written with the probe's own records and series, to the rows of the queries. */
#include "collector/dumps/kind.h"
#include "common/launch.h"
#include "probe/rcache/record.h"
#include "probe/rcache/series.h"
#include "store/rcache_trouble.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"

#include "tests/support/unit.h"

enum { SECOND = 1000, PAGE = 4096, START = 1700000768 /* a multiple of 1,024 seconds */ };

extern const struct dump_kind dump_kind_rcache;

static const uint64_t no_limits[] = { RCACHE_NO_LIMIT, RCACHE_NO_LIMIT, RCACHE_NO_LIMIT };
static struct rcache_dump dump;

static uint64_t at(uint64_t second)
{
    return (START + second) * SECOND;
}

static struct rcache_dump_cache *new_dump(uint32_t rank, uint64_t second)
{
    memset(&dump, 0, sizeof dump);
    dump.magic = RCACHE_DUMP_MAGIC;
    dump.version = RCACHE_DUMP_VERSION;
    dump.task = rank;
    dump.pid = 900000 + rank;
    dump.interval_ms = SECOND;
    return record_claim(&dump, "ucp_rcache", no_limits, at(second));
}

/* In each second the cache gains a page, by 3 misses and 2 evictions, and has 5 hits. */
static void live(struct rcache_dump_cache *cache, uint64_t from, uint64_t seconds)
{
    for (uint64_t second = from + 1; second <= from + seconds; second++) {
        cache->peak_regions = ++cache->held.regions;
        cache->peak_bytes = cache->held.bytes += PAGE;
        cache->misses += 3;
        cache->evictions += 2;
        cache->owner_hits += 5;
        series_advance(&dump, cache, at(second));
    }
}

static const char *read_dump(struct bundle *bundle, size_t size)
{
    static struct error err;

    return dump_kind_rcache.read(bundle, "", (struct bytes){ &dump, size }, &err) ? err.text : "";
}

static void start_node(struct bundle *bundle, uint32_t node)
{
    synthetic_node(
        &(struct synthetic){ .job_id = 1, .nodes = 3, .ranks_per_node = 1, .start = START }, node,
        bundle);
    bundle->step.parts = MONITOR_DEFAULT;
}

/* The dump becomes that of the node's rank. */
static void load_node(struct store *store, uint32_t node)
{
    struct bundle bundle;

    start_node(&bundle, node);
    dump.pid = bundle.ranks.items->pid;
    assert_string_equal(read_dump(&bundle, sizeof dump), "");
    must_load(store, &bundle);
}

static const char *query(struct store *store, const char *name, const char *select)
{
    static char sql[8192];

    rows_of(store, embedded_text(sql_files, "select/tables.sql"));
    rows_of(store, "INSERT OR IGNORE INTO selected_step SELECT id FROM step");
    snprintf(sql, sizeof sql, "WITH result AS (%s) %s", embedded_text(sql_files, name), select);
    return rows_of(store, sql);
}

static void a_series_of_any_length_is_bounded_and_true(void **state)
{
    uint64_t seed = 1;

    (void)state;
    for (int round = 0; round < 200; round++) {
        uint64_t from = random_below(&seed, 5000),
                 seconds = 1 + random_below(&seed, 1u << round % 14);
        struct bundle bundle, decoded;
        struct bytes encoded;
        struct error err;

        live(new_dump(0, from), from, seconds);
        start_node(&bundle, 0);
        assert_string_equal(read_dump(&bundle, sizeof dump), "");
        assert_int_equal(bundle_encode(&bundle, &encoded, &err), 0);
        assert_int_equal(bundle_decode(&decoded, encoded, SECTION_RCACHE, &err), 0);

        const struct rcache_series *series =
            &bundle_rcache(&decoded)->processes.items->caches.items->series;
        assert_in_range(series->points.count, seconds < 32 ? seconds : 32, RCACHE_MAX_POINTS);
        for (size_t i = 0; i < series->points.count; i++) {
            uint64_t age = ((series->first + i + 1) << series->shift) - START - from;
            const uint64_t *figures = series->points.items[i].figures;

            assert_int_equal(age > seconds, i + 1 == series->points.count);
            age = age < seconds ? age : seconds;
            assert_int_equal(figures[RCACHE_BYTES], age * PAGE);
            assert_int_equal(figures[RCACHE_EVICTIONS], 2 * age);
        }
        bundle_free(&decoded);
        bundle_free(&bundle);
    }
}

/* Rank 0 lives 200 s and is thinned to points 4 s apart; rank 1 lives 10 s; rank 2 has no UCX. */
static struct store *load_unequal_nodes(bool backwards)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    for (uint32_t i = 0; i < 2; i++) {
        uint32_t node = backwards ? 1 - i : i;

        live(new_dump(node, 0), 0, node == 0 ? 200 : 10);
        load_node(store, node);
    }
    start_node(&bundle, 2);
    must_load(store, &bundle);
    return store;
}

static void nodes_add_up_in_either_order(void **state)
{
    (void)state;
    for (int backwards = 0; backwards < 2; backwards++) {
        struct store *store = load_unequal_nodes(backwards);

        assert_string_equal(rows_of(store, "SELECT processes, peak_regions, peak_bytes, hits, "
                                           "misses, evictions, interval_ms FROM step_rcache"),
                            "2|200|819200|1050|630|420|4000");
        assert_string_equal(query(store, "queries/rcache.sql",
                                  "SELECT Rank, State, Hits, EvictionRate FROM result"),
                            "0|active|1000|2.0;1|active|50|2.0;2|no UCX|NULL|NULL");
        assert_string_equal(query(store, "queries/rcache_time.sql",
                                  "SELECT Interval, Processes, Regions, MaxRegions, Evictions "
                                  "FROM result LIMIT 4"),
                            "4.0|2|8|4|16;4.0|2|16|8|16;4.0|2|22|12|12;4.0|1|16|16|8");
        assert_string_equal(query(store, "queries/rcache_time.sql",
                                  "SELECT sum(Hits), sum(Misses), sum(Evictions) FROM result"),
                            "1050|630|420");
        assert_string_equal(rows_of(store, "SELECT kind, processes, rank, amount, reference "
                                           "FROM rcache_trouble"),
                            "evictions|1|0|400|1600");
        store_close(store);
    }
}

static void a_sampled_node_makes_the_sums_unknown(void **state)
{
    struct store *store = open_empty_store();

    (void)state;
    for (uint32_t node = 0; node < 3; node++) {
        live(new_dump(node, 0), 0, node * 5);
        dump.caches[0].flags = node == 2 ? RCACHE_DUMP_SAMPLED : 0;
        load_node(store, node);
        assert_string_equal(
            query(store, "queries/rcache_summary.sql", "SELECT peak_regions, misses FROM result"),
            ((const char *[]){ "NULL|NULL", "5|15", "10|NULL" })[node]);
    }
    store_close(store);
}

static void rare_evictions_are_trouble_only_if_they_are_costly(void **state)
{
    struct rcache_cache cache;
    struct rcache_process process = { .lock_limit = UNKNOWN, .caches = { &cache, 1, 1 } };
    struct trouble found[TROUBLE_KINDS];

    (void)state;
    rcache_cache_init(&cache, RCACHE_ACTIVE);
    cache.end = (struct rcache_point){ { [RCACHE_MISSES] = 200, [RCACHE_EVICTIONS] = 100 } };
    cache.lifetime_ms = 1000 * SECOND;
    cache.register_ns = UINT64_C(19000000000);
    trouble_find(&process, found);
    assert_int_equal(found[TROUBLE_EVICTIONS].amount, 0);

    cache.register_ns = UINT64_C(21000000000);
    trouble_find(&process, found);
    assert_int_equal(found[TROUBLE_EVICTIONS].amount, 100);
    assert_int_equal(found[TROUBLE_EVICTIONS].cost_ns, UINT64_C(10500000000));
}

static void many_caches_share_records_and_keep_their_counts(void **state)
{
    struct bundle bundle = { 0 };
    uint64_t misses = 0;
    char name[RCACHE_DUMP_NAME];

    (void)state;
    new_dump(0, 0);
    for (int i = 0; i < 100; i++) {
        snprintf(name, sizeof name, i < 50 ? "xpmem_remote_mem_0x%x" : "mlx5_%d", i);
        record_claim(&dump, name, no_limits, at(0))->misses++;
    }
    assert_string_equal(read_dump(&bundle, sizeof dump), "");

    const struct rcache_process *process = bundle_rcache(&bundle)->processes.items;
    assert_int_equal(process->caches.count, RCACHE_DUMP_CACHES);
    assert_string_equal(process->caches.items[4].name, "xpmem_remote_mem#4");
    assert_int_equal(process->caches.items[4].instances, 47);
    assert_string_equal(process->caches.items[RCACHE_DUMP_CACHES - 1].name, "(others)");
    EACH (cache, process->caches)
        misses += cache->state == RCACHE_ACTIVE ? cache->end.figures[RCACHE_MISSES] : 0;
    assert_int_equal(misses, 100);
    bundle_free(&bundle);
}

#define assert_refused(damage, size, message)                                                      \
    do {                                                                                           \
        struct bundle bundle = { 0 };                                                              \
        live(new_dump(0, 0), 0, 3);                                                                \
        damage;                                                                                    \
        assert_text_contains(read_dump(&bundle, size), message);                                   \
        assert_int_equal(bundle_rcache(&bundle)->processes.count, 0);                              \
        bundle_free(&bundle);                                                                      \
    } while (0)

static void a_damaged_dump_is_refused_whole(void **state)
{
    (void)state;
    assert_refused((void)0, RCACHE_DUMP_HEADER - 1, "too short");
    assert_refused((void)0, sizeof dump - 1, "cut short");
    assert_refused(dump.magic++, sizeof dump, "not an rcache dump");
    assert_refused(dump.version++, sizeof dump, "version 2");
    assert_refused(dump.cache_count = RCACHE_DUMP_CACHES + 1, sizeof dump, "header");
    assert_refused(dump.interval_ms = 0, sizeof dump, "header");
    assert_refused(dump.caches[0].series = RCACHE_DUMP_CACHES + 1, sizeof dump, "cache 1");
    assert_refused(dump.caches[0].held.bytes = UINT64_MAX, sizeof dump, "cache 1");
    assert_refused(dump.series[0].count = RCACHE_MAX_POINTS, sizeof dump, "cache 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_of_any_length_is_bounded_and_true),
        cmocka_unit_test(nodes_add_up_in_either_order),
        cmocka_unit_test(a_sampled_node_makes_the_sums_unknown),
        cmocka_unit_test(rare_evictions_are_trouble_only_if_they_are_costly),
        cmocka_unit_test(many_caches_share_records_and_keep_their_counts),
        cmocka_unit_test(a_damaged_dump_is_refused_whole),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
