/* Data and Reason, for each way in which a step or a job can fall short. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/files.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/made_dump.h"
#include "tests/support/made_job.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

#define DOCTOR "\"mpiacct doctor\" on a node shows what it holds"

enum { JOB = 7 };

static struct store *store;

/* Alone in its world. It sends 10 messages, 1,000 bytes. */
static const struct made_dump WHOLE = { .start_ns = MADE_START_NS,
                                        .world_size = 1,
                                        .comms = 1,
                                        .peers = 1,
                                        .messages = 10,
                                        .state = DUMP_FINALIZED };

static int set_up(void **state)
{
    store = open_empty_store();
    return scratch_make(state);
}

static int tear_down(void **state)
{
    store_close(store);
    return scratch_remove(state);
}

static int fresh_directory(const struct scratch *scratch)
{
    remove_tree(scratch->fd, "dumps");
    assert_int_equal(mkdirat(scratch->fd, "dumps", 0700), 0);
    return openat(scratch->fd, "dumps", O_RDONLY | O_CLOEXEC);
}

/* Of one node, with one process; or with none if made is NULL. */
static void read_node(struct bundle *bundle, const struct scratch *scratch, uint32_t step,
                      uint32_t node, uint32_t nodes, const struct made_dump *made)
{
    int directory = fresh_directory(scratch);

    if (made)
        write_made_dump(directory, "1.mpi", made);
    made_step(bundle, JOB, step, node, nodes, directory);
    close(directory);
}

static void load_step(const struct scratch *scratch, uint32_t step, const struct made_dump *made)
{
    struct bundle bundle;

    read_node(&bundle, scratch, step, 0, 1, made);
    must_load(store, &bundle);
}

static void load_end(const char *roster)
{
    struct bundle bundle;

    made_job_end(&bundle, JOB, roster);
    must_load(store, &bundle);
}

/* The list, the view for plain SQL and the AdminComment must agree. */
static void assert_job(const char *data, const char *reason)
{
    char expected[512];

    snprintf(expected, sizeof expected, "%s|%s", data, reason);
    assert_string_equal(listed(store, "7", "Data,Reason"), expected);
    assert_string_equal(rows_of(store, "SELECT data, ifnull(reason, '') FROM v1_job_data"),
                        expected);
    rows_of(store, "INSERT OR IGNORE INTO comment_due SELECT id, 0, 0 FROM job");
    const char *comment = rows_of(store, embedded_text(sql_files, "comments/next.sql"));
    assert_int_equal(has_suffix(comment, " partial"), strcmp(data, "partial") == 0);
}

static void a_step_without_mpi_or_without_the_option_spoils_nothing(void **state)
{
    load_step(*state, 0, NULL);
    load_step(*state, 2, &WHOLE);
    load_end("m-ms");
    assert_job("complete", "step 7.1 ran without --monitor");
    assert_string_equal(listed(store, "7.0", "Data,Reason"), "none|no MPI call was seen");
}

static void a_job_is_not_complete_before_its_steps_are_known(void **state)
{
    load_step(*state, 0, &WHOLE);
    assert_job("partial", "the job is still running, or its end has not been reported");
    assert_string_equal(listed(store, "7.0", "Data,Reason"), "complete|");
    load_end(NULL);
    assert_job("partial", "the job's first node has not reported which steps it started");
    load_end("mm");
    assert_job("partial", "step 7.1 was started, but none of its nodes has reported it; " DOCTOR);
    load_step(*state, 1, &WHOLE);
    assert_job("complete", "");
}

static void a_step_that_no_roster_knows_is_missed_by_its_number(void **state)
{
    load_step(*state, 0, &WHOLE);
    load_step(*state, 2, &WHOLE);
    load_end("m");
    assert_job("partial", "step 7.1 left no record: it was not monitored, or none of its nodes has "
                          "reported it");
    load_end("?x");
    assert_job("partial", "step 7.1 was not monitored: the site lists it in ExcludeExecutables");
}

static void a_silent_node_spoils_even_a_step_whose_others_ran_no_mpi(void **state)
{
    struct bundle bundle;

    load_step(*state, 0, &WHOLE);
    read_node(&bundle, *state, 1, 0, 2, NULL);
    must_load(store, &bundle);
    load_end("mm");
    assert_job("partial", "step 7.1: 1 of 2 nodes has not reported; " DOCTOR);
}

static void a_step_that_dies_in_mpi_init_leaves_the_others_sums(void **state)
{
    struct made_dump dying = WHOLE;

    dying.state = DUMP_RUNNING;
    dying.comms = 0;
    load_step(*state, 0, &WHOLE);
    load_step(*state, 1, &dying);
    load_end("mm");
    assert_job("partial",
               "step 7.1: 1 of 1 ranks ended inside MPI_Init; see the step's error output");
    assert_string_equal(listed(store, "7", "P2PMsgs,P2PBytes,OffNodeBytes,CollBytes"),
                        "10|1000|0|8");
}

static void an_uncounted_library_spoils_the_job_and_is_listed_for_the_site(void **state)
{
    const struct made_dump foreign = { .state = DUMP_UNKNOWN_MPI, .library = "Other\nMPI\033 1" };
    struct bundle bundle;

    load_step(*state, 0, &WHOLE);
    for (uint32_t node = 0; node < 2; node++) {
        read_node(&bundle, *state, 1, node, 2, &foreign);
        must_load(store, &bundle);
    }
    load_end("mm");
    assert_job("partial", "step 7.1: solver uses an unsupported MPI library: Other MPI? 1");
    assert_string_equal(listed(store, "7.1", "Data"), "none");
    assert_string_equal(
        rows_of(store, "SELECT runs, ranks FROM usage_uncounted WHERE span = 'day'"), "1|2");
}

static void a_dump_that_is_removed_or_overwritten_is_missed_and_a_copy_is_not_counted(void **state)
{
    int directory = fresh_directory(*state);
    struct bundle bundle;
    size_t size;

    write_trace(directory, &WHOLE);
    made_step(&bundle, JOB, 0, 0, 1, directory);
    must_load(store, &bundle);
    assert_text_contains(listed(store, "7.0", "Reason"), "1 of 1 MPI processes on n0 left no dump");

    write_made_dump(directory, "1.mpi", &WHOLE);
    write_made_dump(directory, "2.mpi", &WHOLE);
    made_step(&bundle, JOB, 1, 0, 1, directory);
    must_load(store, &bundle);
    assert_string_equal(listed(store, "7.1", "Data,P2PMsgs"), "complete|10");

    char *dump = make_dump(&WHOLE, &size);
    dump[size - 1]++;
    assert_int_equal(replace_file_at(directory, "1.mpi", dump, size, (gid_t)-1), 0);
    made_step(&bundle, JOB, 2, 0, 1, directory);
    must_load(store, &bundle);
    assert_text_contains(listed(store, "7.2", "Reason"), "1.mpi was not loaded");
    free(dump);
    close(directory);
}

/* A key is a hash that can be inverted, so a user can give a dump that of anybody's world. */
static void worlds_of_other_users_or_clusters_are_never_joined(void **state)
{
    struct made_dump half = WHOLE;
    struct bundle bundle;

    half.world_size = 2;
    for (int cluster = 0; cluster < 2; cluster++) {
        rows_of(store, "DELETE FROM job");
        half.rank = 0;
        load_step(*state, 0, &half);
        rows_of(store, cluster ? "UPDATE job SET job_id = 8, cluster = 'other'"
                               : "UPDATE job SET job_id = 8, uid = uid + 1");
        half.rank = 1;
        read_node(&bundle, *state, 0, 1, 1, &half);
        must_load(store, &bundle);
        assert_string_equal(rows_of(store, "SELECT count(DISTINCT key), count(*) FROM world"),
                            "1|2");
        assert_string_equal(listed(store, "8.0", "Coverage,Data"), "1/2|partial");
    }
}

#define verdict_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        verdict_test(a_step_without_mpi_or_without_the_option_spoils_nothing),
        verdict_test(a_job_is_not_complete_before_its_steps_are_known),
        verdict_test(a_step_that_no_roster_knows_is_missed_by_its_number),
        verdict_test(a_silent_node_spoils_even_a_step_whose_others_ran_no_mpi),
        verdict_test(a_step_that_dies_in_mpi_init_leaves_the_others_sums),
        verdict_test(an_uncounted_library_spoils_the_job_and_is_listed_for_the_site),
        verdict_test(a_dump_that_is_removed_or_overwritten_is_missed_and_a_copy_is_not_counted),
        verdict_test(worlds_of_other_users_or_clusters_are_never_joined),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
