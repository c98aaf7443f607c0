/* Which runs compare, which regress, and which jobs ran beside a test. */
#include <math.h>

#include "common/clock.h"
#include "report/call/rows.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, BOB = 1002, START = 1700000000, SECONDS = 30 };

/* What is left out is the same in every run. */
struct test {
    double usec, mib_per_second, loaded_usec;
    uint32_t uid, more_nodes, size;
    const char *library, *settings;
    int delay;
    const char *leaves[2];
};

static void load_test(struct store *store, struct test test)
{
    static uint32_t job_id;
    struct bundle bundle;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle.cluster = "test";
    bundle.job_id = ++job_id;
    bundle.uid = test.uid ? test.uid : ALICE;
    bundle.step.node = "n1";
    bundle.step.start_ns = (uint64_t)(START + test.delay) * NS_PER_SECOND;

    struct nettest_run *run =
        nettest_add_run(&bundle.arena, bundle_nettest(&bundle), "tool", NETTEST_LOAD);
    run->start_ns = bundle.step.start_ns;
    run->end_ns = bundle.step.end_ns = run->start_ns + (uint64_t)SECONDS * NS_PER_SECOND;
    run->node_count = 4 + test.more_nodes;
    run->mpi_library = test.library ? test.library : "Open MPI 4.1.4";
    run->settings = test.settings;
    for (size_t i = 0; i < LENGTH(test.leaves) && test.leaves[i]; i++)
        nettest_add_switch(&bundle.arena, run, test.leaves[i], 0);

    struct nettest_result *result = nettest_add_result(
        &bundle.arena, run, "test", test.size, test.usec > 0 ? UNITS_USEC : UNITS_MIB_PER_SECOND);
    result->isolated.avg = test.usec + test.mib_per_second;
    result->loaded.avg = test.loaded_usec > 0 ? test.loaded_usec : NAN;
    bundle_finish(&bundle);
    must_load(store, &bundle);
}

/* Expects the last's "runs|baseline|regression". */
static void expect(const char *expected, const struct test *tests, size_t count)
{
    struct store *store = open_empty_store();

    for (size_t i = 0; i < count; i++)
        load_test(store, tests[i]);
    assert_string_equal(rows_of(store, "SELECT baseline_runs, baseline_avg, round(regression, 2) "
                                       "FROM nettest_result ORDER BY id DESC LIMIT 1"),
                        expected);
    store_close(store);
}

#define EXPECT(expected, ...)                                                                      \
    expect(expected, (struct test[]){ __VA_ARGS__ }, LENGTH(((struct test[]){ __VA_ARGS__ })))

static void a_baseline_is_of_runs_between_the_same_switches(void **state)
{
    EXPECT("1|2.0|2.0", { 2, .leaves = { "a", "b" } }, { 9, .leaves = { "a", "c" } },
           { 1, .leaves = { "a" } }, { 1 }, { 4, .leaves = { "b", "a" } });
}

static void a_run_regresses_when_a_quarter_worse_than_the_median_of_the_last_five(void **state)
{
    EXPECT("0|NULL|NULL", { 2 });
    EXPECT("1|2.0|NULL", { 2 }, { 2.4 });
    EXPECT("1|2.0|1.3", { 2 }, { 2.6 });
    EXPECT("1|2.0|NULL", { 2 }, { 1 });
    EXPECT("1|1000.0|2.0", { 0, 1000 }, { 0, 500 });
    EXPECT("1|1000.0|NULL", { 0, 1000 }, { 0, 2000 });
    EXPECT("1|2.0|3.0", { 2, .loaded_usec = 10 }, { 2, .loaded_usec = 30 });
    EXPECT("5|2.0|2.0", { 1 }, { 2 }, { 2 }, { 50 }, { 2 }, { 2 }, { 4 });
}

static void a_noisy_history_raises_the_bar(void **state)
{
    EXPECT("3|3.0|NULL", { 2 }, { 3 }, { 4 }, { 6 });
    EXPECT("3|3.0|2.33", { 2 }, { 3 }, { 4 }, { 7 });
}

static void only_like_runs_compare_though_across_an_upgrade(void **state)
{
    EXPECT("1|2.0|4.0", { 2 }, { 8, .library = "Open MPI 5.0.1" });
    EXPECT("0|NULL|NULL", { 2 }, { 8, .library = "MPICH 4.0.2" });
    EXPECT("0|NULL|NULL", { 2 }, { 8, .more_nodes = 1 });
    EXPECT("0|NULL|NULL", { 2 }, { 8, .size = 64 });
    EXPECT("0|NULL|NULL", { 2 }, { 8, .settings = "both ways" });
    EXPECT("0|NULL|NULL", { 2 }, { 8, .uid = BOB });
    EXPECT("0|NULL|NULL", { 2, .delay = 3600 }, { 8 });
}

static int note_job(void *text, const struct row *row)
{
    sprintf(strchr(text, '\0'), "%s sent %.2f MiB in %.0f s; ", row_text(row, "OtherJobID"),
            row_number(row, "BytesDuring") / (1 << 20), row_number(row, "Overlap"));
    return 0;
}

static void expect_beside(struct store *store, struct caller caller, const char *expected)
{
    char text[256] = "";
    struct error err;

    assert_int_equal(store_query(store,
                                 &(struct query){ "nettest/neighbours", NULL, note_job, text },
                                 &caller, &err),
                     0);
    assert_string_equal(text, expected);
}

/*
 * A job of 2 x 2 ranks sends 4,000 messages of 64 KiB between nodes in 600 s, and one of 3 x 2
 * ranks 6,000. The test lasts a twentieth of that.
 */
static void the_jobs_beside_a_test_are_those_that_the_caller_may_see(void **state)
{
    const struct synthetic jobs[] = {
        { .job_id = 901, .uid = ALICE, .nodes = 2, .ranks_per_node = 2, .start = START - 300 },
        { .job_id = 902, .uid = BOB, .nodes = 3, .ranks_per_node = 2, .start = START - 300 },
        { .job_id = 903, .uid = ALICE, .nodes = 2, .ranks_per_node = 2, .start = START - 700 },
        { .job_id = 904, .uid = ALICE, .nodes = 1, .ranks_per_node = 4, .start = START - 300 },
    };
    struct store *store = open_empty_store();
    struct error err;

    for (size_t i = 0; i < LENGTH(jobs); i++)
        assert_int_equal(synthetic_load(store, &jobs[i], &err), 0);
    load_test(store, (struct test){ 2 });
    expect_beside(store, (struct caller){ 0, true },
                  "902.0 sent 18.75 MiB in 30 s; 901.0 sent 12.50 MiB in 30 s; ");
    expect_beside(store, (struct caller){ ALICE }, "901.0 sent 12.50 MiB in 30 s; ");
    expect_beside(store, (struct caller){ BOB }, "");
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baseline_is_of_runs_between_the_same_switches),
        cmocka_unit_test(a_run_regresses_when_a_quarter_worse_than_the_median_of_the_last_five),
        cmocka_unit_test(a_noisy_history_raises_the_bar),
        cmocka_unit_test(only_like_runs_compare_though_across_an_upgrade),
        cmocka_unit_test(the_jobs_beside_a_test_are_those_that_the_caller_may_see),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
