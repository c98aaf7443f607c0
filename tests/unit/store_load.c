#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { NOON = 1800000000, DAY = 86400, FACTS = -1 };

static const struct synthetic JOB = { .job_id = 7, .nodes = 4, .ranks_per_node = 4, .start = NOON };

/* One bundle of a job: a node's, or its FACTS. */
struct piece {
    struct synthetic job;
    int node;
};

static void load_piece(struct store *store, const struct piece *piece)
{
    struct bundle bundle;

    if (piece->node == FACTS)
        synthetic_job(&piece->job, &bundle);
    else
        synthetic_node(&piece->job, (uint32_t)piece->node, &bundle);
    must_load(store, &bundle);
}

/* Loads every piece twice, in an order that the seed gives. */
static struct store *load_shuffled(const struct synthetic *jobs, size_t job_count, uint64_t seed)
{
    struct store *store = open_empty_store();
    struct piece pieces[64];
    size_t count = 0;

    seed <<= 16;
    for (size_t i = 0; i < 2 * job_count; i++)
        for (int node = FACTS; node < (int)jobs[i / 2].nodes; node++)
            pieces[count++] = (struct piece){ jobs[i / 2], node };
    while (count > 0) {
        struct piece *chosen = &pieces[random_below(&seed, count)];
        load_piece(store, chosen);
        *chosen = pieces[--count];
    }
    return store;
}

/* 16 ranks send 1,000 messages of 65,536 B to each side; 8 of the 32 links cross nodes. */
static void any_order_and_repeats_give_the_same_sums(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        struct store *store = load_shuffled(&JOB, 1, seed);

        assert_string_equal(rows_of(store, "SELECT job_id, account, facts FROM job"),
                            "7|physics|2");
        assert_string_equal(rows_of(store, "SELECT nodes_loaded, ranks, p2p_msgs, p2p_bytes, "
                                           "offnode_bytes, coll_calls FROM step"),
                            "4|16|32000|2097152000|524288000|32016");
        assert_string_equal(
            rows_of(store, "SELECT name, ranks, o2a_bytes, a2a_bytes FROM comm ORDER BY name"),
            "MPI_COMM_WORLD|16|61440|1920000;halo|16|0|0;row|16|0|245760000");
        store_close(store);
    }
}

static void the_two_least_waits_are_found_across_nodes(void **state)
{
    static const uint64_t seconds[2][2] = { { 5, 2 }, { 9, 3 } };
    const struct synthetic job = { .job_id = 7, .nodes = 2, .ranks_per_node = 2, .start = NOON };

    for (uint32_t first = 0; first < 2; first++) {
        struct store *store = open_empty_store();
        for (uint32_t i = 0; i < 2; i++) {
            struct bundle bundle;
            synthetic_node(&job, i ^ first, &bundle);
            EACH (rank, bundle.ranks)
                rank->comms.items[0].ops.items[0].time_ns =
                    seconds[i ^ first][rank->rank % 2] * 1000000000;
            must_load(store, &bundle);
        }
        assert_string_equal(rows_of(store, "SELECT sync_time, sync_least, sync_least_rank, "
                                           "sync_second FROM comm WHERE name = 'MPI_COMM_WORLD'"),
                            "19.0|2.0|1|3.0");
        store_close(store);
    }
}

static void assert_runs_stay_apart(uint32_t later_restart, uint64_t gap)
{
    struct synthetic runs[2] = { JOB, JOB };

    runs[0].nodes = runs[1].nodes = 2;
    runs[0].name = runs[0].app = "first";
    runs[1].name = runs[1].app = "second";
    runs[1].restart = later_restart;
    runs[1].start += gap;
    for (uint64_t seed = 0; seed < 60; seed++) {
        struct store *store = load_shuffled(runs, 2, seed);
        assert_string_equal(
            rows_of(store,
                    "SELECT job.name, app, ranks FROM job LEFT JOIN step ON step.job = job.id"
                    " ORDER BY job.start_time"),
            "first|first|8;second|second|8");
        assert_string_equal(rows_of(store, "SELECT app, ranks FROM world ORDER BY app"),
                            "first|8;second|8");
        store_close(store);
    }
}

static void a_requeued_job_never_merges(void **state)
{
    assert_runs_stay_apart(1, SYNTHETIC_SECONDS + 2);
}

static void a_wrapped_id_never_merges(void **state)
{
    assert_runs_stay_apart(0, 30 * DAY);
}

static void a_skewed_clock_or_forged_restart_makes_no_second_job(void **state)
{
    struct piece skewed = { JOB, 0 }, forged = { JOB, 0 }, facts = { JOB, FACTS };

    skewed.job.start -= 200;
    forged.job.step_id = 1;
    forged.job.restart = 9;
    forged.job.start += 5;
    const struct piece *orders[][3] = { { &facts, &skewed, &forged },
                                        { &skewed, &forged, &facts },
                                        { &forged, &facts, &skewed } };
    for (size_t i = 0; i < LENGTH(orders); i++) {
        struct store *store = open_empty_store();
        for (size_t j = 0; j < 3; j++)
            load_piece(store, orders[i][j]);
        assert_string_equal(rows_of(store, "SELECT restart, start_time, (SELECT count(*) FROM step "
                                           "WHERE job = job.id) FROM job"),
                            "0|1800000000|2");
        store_close(store);
    }
}

/* Ranks 0-3 and 4-7 share n1, so only 6 of the 32 links cross nodes. */
static void two_components_on_one_node_are_not_off_node(void **state)
{
    struct store *store = open_empty_store();

    for (uint32_t node = 0; node < JOB.nodes; node++) {
        struct bundle bundle;
        synthetic_node(&JOB, node, &bundle);
        if (node == 1) {
            bundle.job_id++;
            bundle.step.node = "n1";
        }
        must_load(store, &bundle);
    }
    assert_string_equal(rows_of(store, "SELECT sum(offnode_bytes) FROM step"), "393216000");
    assert_string_equal(rows_of(store, "SELECT sum(offnode_bytes) FROM comm"), "393216000");
    store_close(store);
}

static void dropping_detail_keeps_every_total(void **state)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    synthetic_node(&JOB, 0, &bundle);
    bundle_drop_detail(&bundle);
    must_load(store, &bundle);
    assert_string_equal(rows_of(store, "SELECT detail_dropped, p2p_bytes, offnode_bytes FROM step"),
                        "1|524288000|131072000");
    store_close(store);
}

static void a_bad_bundle_does_not_spoil_its_batch(void **state)
{
    struct store *store = open_empty_store();
    struct error err;

    assert_int_equal(store_begin(store, &err), 0);
    load_piece(store, &(struct piece){ JOB, 0 });
    assert_int_equal(store_load(store, (struct bytes){ "mpiacct\x01!", 9 }, &err), LOAD_REFUSED);
    assert_int_equal(store_load(store, (struct bytes){ "mpiacct\x7f!", 9 }, &err), LOAD_TOO_NEW);
    load_piece(store, &(struct piece){ JOB, 1 });
    assert_int_equal(store_commit(store, &err), 0);
    assert_string_equal(rows_of(store, "SELECT ranks FROM step"), "8");
    store_close(store);
}

static void a_sum_past_64_bits_does_not_wrap(void **state)
{
    struct store *store = open_empty_store();

    for (uint32_t node = 0; node < 3; node++) {
        struct bundle bundle;
        synthetic_node(&JOB, node, &bundle);
        bundle.ranks.items[0].comms.items[0].ops.items[0].sent_bytes = COUNT_MAX / 2;
        must_load(store, &bundle);
    }
    assert_string_equal(
        rows_of(store, "SELECT round(coll_bytes / (1 << 62), 6), p2p_msgs FROM step"), "3.0|24000");
    store_close(store);
}

static int count_instruction(void *count)
{
    ++*(uint64_t *)count;
    return 0;
}

static void loading_takes_no_longer_after_many_jobs_of_that_user(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic job = JOB;
    uint64_t instructions[300] = { 0 };
    struct error err;

    for (size_t i = 0; i < LENGTH(instructions); i++, job.job_id++) {
        sqlite3_progress_handler(store_handle(store), 1, count_instruction, &instructions[i]);
        assert_int_equal(synthetic_load(store, &job, &err), 0);
    }
    assert_in_range(instructions[LENGTH(instructions) - 1], 1, instructions[10] * 11 / 10);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_and_repeats_give_the_same_sums),
        cmocka_unit_test(the_two_least_waits_are_found_across_nodes),
        cmocka_unit_test(a_requeued_job_never_merges),
        cmocka_unit_test(a_wrapped_id_never_merges),
        cmocka_unit_test(a_skewed_clock_or_forged_restart_makes_no_second_job),
        cmocka_unit_test(two_components_on_one_node_are_not_off_node),
        cmocka_unit_test(dropping_detail_keeps_every_total),
        cmocka_unit_test(a_bad_bundle_does_not_spoil_its_batch),
        cmocka_unit_test(loading_takes_no_longer_after_many_jobs_of_that_user),
        cmocka_unit_test(a_sum_past_64_bits_does_not_wrap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
