#include <stdio.h>
#include <time.h>

#include "store/retention.h"
#include "store/upkeep.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

/* Noon of 2020-01-31, in UTC. */
enum { NOON = 1580472000, DAY = 86400 };

/* Eight ranks send 1,000 messages of 65,536 B to each side: 1,048,576,000 B. */
static const struct synthetic JOB = { 7, .nodes = 2, .ranks_per_node = 4, .start = NOON };

static void load_step(struct store *store, const struct synthetic *job,
                      void (*change)(struct bundle *))
{
    for (uint32_t node = 0; node < job->nodes; node++) {
        struct bundle bundle;
        synthetic_node(job, node, &bundle);
        if (change)
            change(&bundle);
        must_load(store, &bundle);
    }
}

static void load_facts(struct store *store, const struct synthetic *job, uint64_t seconds)
{
    struct bundle bundle;

    synthetic_job(job, &bundle);
    bundle.job.end = job->start + seconds;
    must_load(store, &bundle);
}

static void refuse_fault(void *unused, const char *fault)
{
    assert_string_equal(fault, "");
}

static void check_and_close(struct store *store)
{
    assert_int_equal(store_check(store, refuse_fault, NULL, &(struct error){ "" }), 0);
    store_close(store);
}

static void drop_ranks(struct bundle *bundle)
{
    bundle->ranks.count = bundle->timeline.points.count = 0;
}

/* 2 nodes for 2,400 s: 600 s with MPI, 600 s without, and the rest idle. */
static void time_without_mpi_lowers_the_measured_share(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic script = JOB;

    script.step_id = 1;
    script.app = "gzip";
    script.start += SYNTHETIC_SECONDS;
    load_step(store, &JOB, NULL);
    load_step(store, &script, drop_ranks);
    load_facts(store, &JOB, 2400);
    assert_string_equal(rows_of(store, "SELECT app, jobs, round(node_seconds), "
                                       "round(measured_node_seconds), p2p_bytes, offnode_bytes "
                                       "FROM v1_daily_usage ORDER BY app"),
                        "gzip|0|1200.0|0.0|NULL|NULL;stencil|1|3600.0|1200.0|1048576000|262144000");
    check_and_close(store);
}

static void steps_side_by_side_take_no_more_than_the_allocation(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic job = JOB;

    for (; job.step_id < 3; job.step_id++)
        load_step(store, &job, NULL);
    load_facts(store, &JOB, SYNTHETIC_SECONDS);
    assert_string_equal(rows_of(store, "SELECT steps, node_seconds, measured_node_seconds, "
                                       "p2p_bytes FROM v1_daily_usage"),
                        "3|1200.0|1200.0|3145728000");
    check_and_close(store);
}

static void late_facts_move_a_job_to_its_account_and_month(void **state)
{
    const char *sql = "SELECT period, account, jobs FROM usage "
                      "JOIN usage_group ON id = usage_group ORDER BY span";
    struct store *store = open_empty_store();

    load_step(store, &JOB, NULL);
    assert_string_equal(rows_of(store, sql), "2020-01-31||1;2020-01||1");
    load_facts(store, &JOB, DAY);
    assert_string_equal(rows_of(store, sql), "2020-02-01|physics|1;2020-02|physics|1");
    check_and_close(store);
}

static void any_order_of_two_runs_gives_the_same_rollups(void **state)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        struct store *store = open_empty_store();
        uint64_t random = seed << 16;
        unsigned sent = 0;

        while (sent != 0xF) {
            uint64_t piece = random_below(&random, 4);
            struct synthetic run = JOB;
            run.start += piece / 2 * DAY;
            run.restart = (uint32_t)piece / 2;
            if (piece % 2)
                load_facts(store, &run, SYNTHETIC_SECONDS);
            else
                load_step(store, &run, NULL);
            sent |= 1U << piece;
        }
        assert_string_equal(
            rows_of(store, "SELECT day, jobs, node_seconds, p2p_bytes FROM v1_daily_usage"),
            "2020-01-31|1|1200.0|1048576000;2020-02-01|1|1200.0|1048576000");
        assert_string_equal(rows_of(store, "SELECT calls, sent_bytes FROM v1_daily_calls "
                                           "WHERE op = 'MPI_Allreduce'"),
                            "8000|64000;8000|64000");
        check_and_close(store);
    }
}

static void send_two_to_the_sixty(struct bundle *bundle)
{
    EACH (rank, bundle->ranks)
        EACH (comm, rank->comms)
            EACH (op, comm->ops)
                op->sent_bytes = 0;
    bundle->ranks.items[0].comms.items[0].ops.items[0].sent_bytes = UINT64_C(1) << 60;
}

static int keep_coll_bytes(void *text, const struct row *row)
{
    return snprintf(text, 32, "%s", row_text(row, "CollBytes"));
}

/* 16 jobs of two nodes. */
static void a_sum_past_64_bits_stays_exact(void **state)
{
    struct store *store = open_empty_store();
    json_t *all_days = json_pack("{ssssss}", "by", "month", "first_day", "0", "head_end", "9");
    char bytes[32];

    for (struct synthetic job = JOB; job.job_id < JOB.job_id + 16; job.job_id++)
        load_step(store, &job, send_two_to_the_sixty);
    store_query(store, &(struct query){ "site", all_days, keep_coll_bytes, bytes },
                &(struct caller){ 0 }, &(struct error){ "" });
    assert_string_equal(bytes, "36893488147419103232");
    json_decref(all_days);
    check_and_close(store);
}

static void add_cache_of_job_id_bytes(struct bundle *bundle)
{
    struct rcache_process *process = LIST_ADD(&bundle->arena, &bundle_rcache(bundle)->processes);
    struct rcache_cache *cache = LIST_ADD(&bundle->arena, &process->caches);

    rcache_cache_init(cache, RCACHE_SAMPLED);
    cache->name = "ucp_rcache";
    cache->peaks[RCACHE_BYTES] = bundle->job_id;
}

static struct retention prune(struct store *store, uint64_t detail_days, uint64_t job_days)
{
    struct retention preview = { detail_days, job_days }, retention = preview;
    struct error err = { "" };

    retention_preview(store, &preview, &err);
    while (retention_slice(store, &retention, &err) > 0)
        continue;
    assert_string_equal(err.text, "");
    assert_memory_equal(&preview, &retention, sizeof preview);
    return retention;
}

static void a_peak_follows_its_job_and_outlives_it(void **state)
{
    const char *sql = "SELECT rcache_peak FROM usage JOIN usage_group ON id = usage_group "
                      "ORDER BY account, span";
    struct store *store = open_empty_store();
    struct synthetic larger = JOB;

    larger.job_id = 9;
    load_step(store, &JOB, add_cache_of_job_id_bytes);
    load_step(store, &larger, add_cache_of_job_id_bytes);
    assert_string_equal(rows_of(store, sql), "9;9");
    load_facts(store, &larger, SYNTHETIC_SECONDS);
    assert_string_equal(rows_of(store, sql), "7;7;9;9");
    assert_int_equal(prune(store, 0, 1).jobs_deleted, 2);
    assert_string_equal(rows_of(store, sql), "7;7;9;9");
    check_and_close(store);
}

static void retention_drops_detail_then_jobs_and_keeps_the_rollups(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic job = JOB;

    for (uint64_t age = 1; age <= 100; age *= 10, job.job_id++) {
        job.start = (uint64_t)time(NULL) - age * DAY;
        assert_int_equal(synthetic_load(store, &job, &(struct error){ "" }), 0);
    }
    assert_int_equal(prune(store, 0, 0).steps_thinned, 0);
    assert_int_equal(prune(store, 5, 0).steps_thinned, 2);
    assert_string_equal(rows_of(store, "SELECT detail_dropped, p2p_bytes FROM step"),
                        "0|1048576000;1|1048576000;1|1048576000");
    assert_string_equal(rows_of(store, "SELECT count(*) FROM bundle_data"), "2");
    assert_int_equal(prune(store, 5, 50).jobs_deleted, 1);
    assert_string_equal(rows_of(store, "SELECT count(*) FROM world"), "2");
    assert_string_equal(rows_of(store, "SELECT sum(jobs), sum(p2p_bytes) FROM v1_daily_usage"),
                        "3|3145728000");
    check_and_close(store);
}

static void retention_keeps_a_job_that_may_still_run(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic job = JOB;
    struct bundle bundle;

    job.start = (uint64_t)time(NULL) - UINT64_C(10) * DAY;
    synthetic_job(&job, &bundle);
    bundle.job.final = false;
    must_load(store, &bundle);
    assert_int_equal(prune(store, 1, 1).jobs_deleted, 0);
    check_and_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_without_mpi_lowers_the_measured_share),
        cmocka_unit_test(steps_side_by_side_take_no_more_than_the_allocation),
        cmocka_unit_test(late_facts_move_a_job_to_its_account_and_month),
        cmocka_unit_test(any_order_of_two_runs_gives_the_same_rollups),
        cmocka_unit_test(a_sum_past_64_bits_stays_exact),
        cmocka_unit_test(a_peak_follows_its_job_and_outlives_it),
        cmocka_unit_test(retention_drops_detail_then_jobs_and_keeps_the_rollups),
        cmocka_unit_test(retention_keeps_a_job_that_may_still_run),
    };

    setenv("TZ", "UTC", 1);
    tzset();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
