/* No named query, present or future, may answer one user differently because of another's jobs. */
#include <stdio.h>

#include "common/bundle/ports.h"
#include "common/bundle/regions.h"
#include "common/bundle/sites.h"
#include "common/bundle/topology.h"
#include "common/bundle/usage.h"
#include "common/operations.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { NOON = 1800000000, ALICE = 1001, BOB = 1002 };

/* Every combination is tried. Alice's rows have the id 1, and Bob's have 2. */
static const char *const selections[] = {
    "null",
    "{\"uids\": [1002]}",
    "{\"jobs\": [{\"id\": 8}], \"duplicates\": true}",
    "{\"jobs\": [{\"id\": 7}, {\"id\": 8, \"step\": 0}]}",
    "{\"last\": true, \"caller_uid\": 1002, \"caller_sees_all\": true}",
    "{\"accounts\": [\"secret\"], \"nodes\": [\"n1\"]}",
};
static const char *const extras[] = {
    "{\"world\": 1, \"run\": 1, \"comm\": \"halo\", \"by\": \"account\"}",
    "{\"world\": 2, \"run\": 2, \"by\": \"day\", \"per_comm\": true, \"rank\": 0}",
    "{\"world\": 1, \"comm\": \"secret\", \"by\": \"user\", \"uids\": \",1002,\"}",
    "{\"world\": 2, \"by\": \"app\", \"allocations\": true}",
};
static const char common[] =
    "{\"caller_uid\": 1002, \"caller_sees_all\": true, \"kind\": 0, \"shift\": 0, \"points\": 8,"
    " \"limit\": 100, \"node\": \"n1\", \"least_share\": 0, \"worlds\": \"1,2,\", "
    "\"caller_sees_sums\": true,"
    " \"first_day\": \"2000-01-01\", \"head_end\": \"2100-01-01\", \"last_day\": \"2100-01-01\"}";

static void add_rcache(struct bundle *bundle)
{
    struct rcache_process *process = LIST_ADD(&bundle->arena, &bundle_rcache(bundle)->processes);
    struct rcache_cache *cache = LIST_ADD(&bundle->arena, &process->caches);
    struct rcache_point point = { { 8, bundle->uid, 0, 0, 96000, 88000, 0 } };

    process->ucx = "1.16.0";
    process->peak_pinned = process->peak_locked = process->lock_limit = 1 << 20;
    rcache_cache_init(cache, RCACHE_ACTIVE);
    cache->name = "ucp_rcache";
    cache->start_ms = (uint64_t)NOON * 1000;
    cache->lifetime_ms = 1000;
    cache->end = point;
    cache->peaks[RCACHE_BYTES] = bundle->uid;
    cache->peaks[RCACHE_REGIONS] = cache->limits[RCACHE_REGIONS] = 8;
    cache->series = (struct rcache_series){ .interval_ms = 1000, .first = NOON };
    *LIST_ADD(&bundle->arena, &cache->series.points) = point;
    *LIST_ADD(&bundle->arena, &cache->sizes) = (struct rcache_size){ 4096, 8191, 8, 96 };
}

static void add_nettest(struct bundle *bundle)
{
    struct arena *arena = &bundle->arena;
    struct nettest_run *run =
        nettest_add_run(arena, bundle_nettest(bundle), "gpcnet", NETTEST_LOAD);
    struct nettest_result *result = nettest_add_result(arena, run, TEST_ALLREDUCE, 8, UNITS_USEC);

    run->start_ns = bundle->step.start_ns;
    run->end_ns = bundle->step.end_ns;
    result->isolated.avg = bundle->uid;
    run->node_count = 3;
    nettest_add_node(arena, run, "n1")->bandwidth = 1;
    nettest_add_node(arena, run, "n2");
    nettest_add_node(arena, run, "n3");
    nettest_add_switch(arena, run, "a", 0);
    nettest_add_congestor(arena, run, CONGESTOR_INCAST);
    nettest_add_congestion(arena, result, CONGESTOR_INCAST);
    *LIST_ADD(arena, &result->nodes) = (struct nettest_node_result){ 0, 1, 2, 3, 4 };
    *LIST_ADD(arena, &run->worst_pairs) = (struct nettest_pair){ 0, 1, 5, 6 };
}

static void add_hang(struct bundle *bundle)
{
    struct rank_record *rank = bundle->ranks.items;
    struct stuck_call *call = LIST_ADD(&bundle->arena, &rank->stuck.calls);

    rank->state = RANK_IN_CALL;
    *call = (struct stuck_call){ OP_Finalize, .stuck_ns = bundle->uid };
    *LIST_ADD(&bundle->arena, &call->waits) =
        (struct wait_record){ WAIT_COLLECTIVE, OP_Finalize, .peer = WILDCARD, .ordinal = 1 };
}

static void add_region(struct bundle *bundle)
{
    struct regions_section *section = bundle_data(bundle, &data_kind_regions);

    *LIST_ADD(&bundle->arena, &section->regions) =
        (struct region_record){ bundle->ranks.items->world, "solve", .calls = bundle->uid };
}

static void add_site(struct bundle *bundle)
{
    struct sites_section *section = bundle_data(bundle, &data_kind_sites);
    struct site_place *place = LIST_ADD(&bundle->arena, &section->places);
    const struct rank_record *rank = bundle->ranks.items;

    *place = (struct site_place){ .path = "/app", .offset = bundle->uid };
    place->key = site_place_key(place);
    *LIST_ADD(&bundle->arena, &section->stacks) =
        (struct site_stack){ .op = OP_Wait, .depth = 1, .places = { place->key }, .ns = 1 };
    *LIST_ADD(&bundle->arena, &section->stops) =
        (struct site_stop){ rank->pid, rank->rank, place->key };
}

static void add_usage(struct bundle *bundle)
{
    struct usage_section *section = bundle_data(bundle, &data_kind_usage);
    const struct rank_record *rank = bundle->ranks.items;

    *LIST_ADD(&bundle->arena, &section->ranks) = (struct rank_usage){
        .pid = rank->pid,
        .start_ns = rank->start_ns,
        .cpus = arena_printf(&bundle->arena, "%u", (unsigned)bundle->uid),
        .settings = arena_printf(&bundle->arena, "UCX_TLS=%s", bundle->user),
    };
}

static void add_bad_link(struct bundle *bundle)
{
    struct ports_section *section = bundle_data(bundle, &data_kind_ports);

    *LIST_ADD(&bundle->arena, &section->ports) =
        (struct port_record){ "hfi1_0:1", "Omni-Path", .moved[PORT_ERRORS] = bundle->uid };
}

static void add_switches(struct bundle *bundle, const char *address)
{
    *(struct switch_path *)bundle_data(bundle, &data_kind_topology) =
        switch_path_parse(&bundle->arena, address, "switch.switch.node", "n");
}

/* A killed job with every kind of data, so that every query has something to give away. */
static void load_job(struct store *store, const struct synthetic *job)
{
    struct bundle bundle;

    synthetic_job(job, &bundle);
    must_load(store, &bundle);
    for (uint32_t node = 0; node < job->nodes; node++) {
        synthetic_node(job, node, &bundle);
        add_hang(&bundle);
        add_region(&bundle);
        add_site(&bundle);
        add_usage(&bundle);
        add_switches(&bundle, node ? "top.b.n" : "top.a.n");
        add_bad_link(&bundle);
        if (node == 0) {
            add_rcache(&bundle);
            add_nettest(&bundle);
        }
        must_load(store, &bundle);
    }
}

static int print_row(void *out, const struct row *row)
{
    for (const struct value *value = row->values; value < row->values + row->count; value++)
        if (value->type == VALUE_TEXT)
            fprintf(out, "%s|", value->text);
        else
            fprintf(out, "%d:%lld|", value->type, value->type ? (long long)value->integer : 0);
    return 0;
}

/* All that the query says, in any of the combinations. */
static char *answers(struct store *store, const char *name, const struct caller *caller)
{
    char *text;
    FILE *out = open_memstream(&text, &(size_t){ 0 });
    struct error err = { "" };

    for (size_t i = 0; i < LENGTH(selections) * LENGTH(extras); i++) {
        json_t *parameters = json_loads(common, 0, NULL);
        json_t *extra = json_loads(extras[i % LENGTH(extras)], 0, NULL);
        json_object_update(parameters, extra);
        json_object_set_new(parameters, "select",
                            json_loads(selections[i / LENGTH(extras)], JSON_DECODE_ANY, NULL));
        store_query(store, &(struct query){ name, parameters, print_row, out }, caller, &err);
        assert_string_equal(err.text, "");
        json_decref(extra);
        json_decref(parameters);
    }
    fclose(out);
    return text;
}

static void for_each_query(void (*visit)(struct store *, const char *name, char **kept),
                           struct store *store, char **kept)
{
    for (const struct embedded *file = sql_files; file->name; file++) {
        char name[64];
        if (sscanf(file->name, "queries/%63[^.]", name) == 1)
            visit(store, name, kept++);
    }
}

static void remember(struct store *store, const char *name, char **kept)
{
    *kept = answers(store, name, &(struct caller){ ALICE });
}

static void compare(struct store *store, const char *name, char **kept)
{
    char *for_alice = answers(store, name, &(struct caller){ ALICE });
    char *for_admin = answers(store, name, &(struct caller){ BOB, .sees_all = true });

    assert_string_equal(strcmp(for_alice, *kept) ? name : "no query leaks", "no query leaks");
    /* A query that shows nothing here would pass unseen: give it data above, or parameters. */
    assert_string_equal(strcmp(for_alice, for_admin) ? "each has a secret" : name,
                        "each has a secret");
    free(for_alice);
    free(for_admin);
    free(*kept);
}

static void no_query_depends_on_the_jobs_of_another_user(void **state)
{
    struct synthetic job = {
        7, .uid = ALICE, .nodes = 2, .ranks_per_node = 4, .start = NOON, .seconds = 60
    };
    struct store *store = open_empty_store();
    char *kept[256];

    load_job(store, &job);
    for_each_query(remember, store, kept);
    job.job_id = 8;
    job.uid = BOB;
    job.user = job.account = job.name = job.app = job.halo_name = "secret";
    load_job(store, &job);
    for_each_query(compare, store, kept);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_query_depends_on_the_jobs_of_another_user),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
