/*
 * Ends that no node reported. Scripts stand in for Slurm's commands, for the answers that a real
 * one gives only after days or in an outage; tests/e2e/slurm_site.bats kills a real node.
 */
#include "store/ends/ends.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "store/ends/runs.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, DAY = 86400, WITH_ACCOUNTING = 1, PRIVATE = 2 };

#define ENDS "SELECT restart, state, end_time - start_time FROM job ORDER BY start_time"

static struct arena arena;
static struct synthetic job = { .job_id = 7, .uid = ALICE, .nodes = 2, .ranks_per_node = 1 };

static void write_script(const struct scratch *scratch, const char *name, const char *body)
{
    const char *text = arena_printf(&arena, "#!/bin/sh\nPATH=/bin\n%s\n", body);

    scratch_write(scratch, name, text, strlen(text));
    assert_int_equal(chmod(scratch_path(scratch, name), 0755), 0);
    setenv("PATH", scratch->path, 1);
    chmod(scratch->path, 0755);
}

/* Rows have "|" after each column. A command whose rows are NULL fails. */
static void stand_in(const struct scratch *scratch, unsigned settings, const char *queue,
                     const char *accounted)
{
    static const char print[] =
        "printf '%%s' '%s' | sed \"s/|/$(echo \"%s\" | grep -oE '[|]\\w{8}' | "
        "head -n 1)/g\"";
    static const char refuse[] = "echo 'Connection refused' >&2; exit 1";

    write_script(scratch, "scontrol",
                 arena_printf(&arena,
                              "printf 'Data\nAccountingStorageType = %s\nClusterName = test\n"
                              "PrivateData = %s\n'",
                              settings & WITH_ACCOUNTING ? "accounting_storage/slurmdbd" : "(null)",
                              settings & PRIVATE ? "jobs,usage" : "none"));
    write_script(scratch, "squeue",
                 queue ? arena_printf(&arena, print, queue, "$SQUEUE_FORMAT2") : refuse);
    write_script(scratch, "sacct",
                 accounted ? arena_printf(&arena, print, accounted, "$*") : refuse);
}

/* Times count from the job's start. more holds the columns that only squeue has. */
static const char *row_of(const char *state, int submit, int start, int end, const char *more)
{
    const long zero = (long)job.start;

    return arena_printf(&arena, "7|%d|%s|%ld|%ld|%ld|0:0|2|n[1-2]|big|normal|physics|a\nb|5_2|%s\n",
                        ALICE, state, zero + submit, zero + start, zero + end, more);
}

static void load_facts(struct store *store, struct synthetic run, bool is_final)
{
    struct bundle bundle;

    synthetic_job(&run, &bundle);
    bundle.job.submit = run.start - 5;
    bundle.job.final = is_final;
    if (!is_final)
        bundle.job.state = "RUNNING";
    must_load(store, &bundle);
}

static struct store *store_with_running_job(void)
{
    struct store *store = open_empty_store();

    load_facts(store, job, false);
    return store;
}

/* Returns the error, or "". */
static const char *settle(struct store *store)
{
    static struct error err;
    uint64_t ended = 0;

    return ends_settle(store, &ended, &err) == 0 ? "" : err.text;
}

static void a_job_that_runs_or_may_run_is_left_alone(void **state)
{
    static const char *const states[] = { "RUNNING", "SUSPENDED", "COMPLETING", "NEW_STATE" };
    struct store *store = store_with_running_job();

    for (size_t i = 0; i < LENGTH(states); i++) {
        stand_in(*state, WITH_ACCOUNTING, row_of(states[i], -5, 0, 900, "0|"), NULL);
        assert_string_equal(settle(store), "");
    }
    stand_in(*state, 0, NULL, NULL);
    assert_text_contains(settle(store), "cluster test: squeue failed: Connection refused");
    stand_in(*state, 0, "8|1001|RUNN", NULL);
    assert_text_contains(settle(store), "squeue: row 1 has too few columns");
    assert_string_equal(rows_of(store, ENDS), "0|RUNNING|NULL");
    store_close(store);
}

static void accounting_mends_an_unknown_end_and_the_day(void **state)
{
    struct store *store = store_with_running_job();

    stand_in(*state, WITH_ACCOUNTING, "", NULL);
    assert_text_contains(settle(store), "sacct failed");
    assert_string_equal(rows_of(store, ENDS), "0|NULL|NULL");

    stand_in(*state, WITH_ACCOUNTING, "",
             arena_printf(&arena, "%s%s", row_of("CANCELLED by 0", 60, 60, 2 * DAY, ""),
                          row_of("RESIZING", -5, 0, 60, "")));
    assert_string_equal(settle(store), "");
    assert_string_equal(rows_of(store, ENDS), "0|CANCELLED|172800");
    assert_string_equal(rows_of(store, "SELECT period = date(end_time, 'unixepoch', 'localtime'), "
                                       "node_ms FROM usage, job WHERE span = 'day'"),
                        "1|345600000");
    store_close(store);
}

static void a_late_word_from_the_node_mends_it_too(void **state)
{
    struct store *store = store_with_running_job();

    stand_in(*state, 0, "", NULL);
    assert_string_equal(settle(store), "");
    assert_string_equal(rows_of(store, ENDS), "0|NULL|NULL");
    load_facts(store, job, true);
    assert_string_equal(rows_of(store, ENDS), "0|COMPLETED|600");
    store_close(store);
}

static void a_later_run_ends_the_earlier_in_either_order(void **state)
{
    struct synthetic runs[] = { job, job };

    runs[1].restart = 1;
    runs[1].start += 705;
    stand_in(*state, 0, row_of("RUNNING", 700, 705, 9000, "1|"), NULL);
    for (int first = 0; first < 2; first++) {
        struct store *store = open_empty_store();
        struct bundle step;
        load_facts(store, runs[first], false);
        load_facts(store, runs[!first], false);
        synthetic_node(&runs[1], 0, &step);
        must_load(store, &step);
        assert_string_equal(rows_of(store, ENDS), "0|NULL|NULL;1|RUNNING|NULL");
        assert_string_equal(rows_of(store, "SELECT restart FROM step JOIN job ON job = job.id"),
                            "1");
        assert_string_equal(settle(store), "");
        assert_string_equal(rows_of(store, ENDS), "0|REQUEUED|700;1|RUNNING|NULL");
        store_close(store);
    }
}

static void a_job_with_only_steps_gets_all_its_facts(void **state)
{
    struct store *store = open_empty_store();
    struct bundle step;

    synthetic_node(&job, 1, &step);
    must_load(store, &step);
    stand_in(*state, WITH_ACCOUNTING, "",
             arena_printf(&arena, "%s%s", row_of("NODE_FAIL", -9, -2, 650, ""),
                          row_of("COMPLETED", -900, -800, -100, "")));
    assert_string_equal(settle(store), "");
    assert_string_equal(rows_of(store, ENDS), "0|NODE_FAIL|652");
    assert_string_equal(rows_of(store,
                                "SELECT label, name, account, partition, node_list, is_whole "
                                "FROM job JOIN job_label USING (id), roster"),
                        "5_2|a\nb|physics|big|n[1-2]|0");
    store_close(store);
}

static void a_job_that_slurm_hides_is_not_taken_for_ended(void **state)
{
    struct store *store = store_with_running_job();
    const uid_t own = geteuid();

    stand_in(*state, WITH_ACCOUNTING | PRIVATE, "", "");
    assert_true(own != 0 || seteuid(ALICE + 1) == 0);
    const char *error = settle(store);
    assert_int_equal(seteuid(own), 0);
    assert_text_contains(error, "AdminLevel=Operator");
    assert_string_equal(rows_of(store, ENDS), "0|RUNNING|NULL");
    store_close(store);
}

static void one_of_many_gets_the_turn_and_only_with_work(void **state)
{
    struct store *store = open_empty_store();

    assert_false(ends_take_turn(store, 600000));
    load_facts(store, job, false);
    assert_true(ends_take_turn(store, 600000));
    assert_false(ends_take_turn(store, 600000));
    store_close(store);
}

static void any_name_comes_back_and_shifts_no_column(void **state)
{
    static const char letters[] = "|\n 7_+:x";

    for (uint64_t round = 0, seed = 1; round < 500; round++) {
        char name[12] = "a";
        struct runs runs;
        struct error err;
        for (size_t i = random_below(&seed, sizeof name - 1); i > 0; i--)
            strncat(name, &letters[random_below(&seed, sizeof letters - 1)], 1);
        const uint64_t code = random_below(&seed, 256);
        char *text = arena_printf(&arena,
                                  "CLUSTER: c\n9#1#FAILED#1#2#3#%d#1#n1#p#(null)#a#%s#8+1#0#\n"
                                  "4#1#TIMEOUT#1#2#3#15#1#n1#p#q#a#b#4#2#\n",
                                  (int)code << 8, name);
        assert_int_equal(runs_parse(&arena, text, "#", FROM_SQUEUE, &runs, &err), 0);
        assert_int_equal(runs.list.count, 2);
        const struct job_facts *facts = &runs_of_job(&runs, 9).list.items->facts;
        assert_string_equal(facts->name, name);
        assert_true(facts->exit_code == code && facts->het_offset == 1 && !facts->qos);
        assert_int_equal(runs_of_job(&runs, 4).list.items->facts.exit_signal, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_job_that_runs_or_may_run_is_left_alone),
        scratch_test(accounting_mends_an_unknown_end_and_the_day),
        scratch_test(a_late_word_from_the_node_mends_it_too),
        scratch_test(a_later_run_ends_the_earlier_in_either_order),
        scratch_test(a_job_with_only_steps_gets_all_its_facts),
        scratch_test(a_job_that_slurm_hides_is_not_taken_for_ended),
        cmocka_unit_test(one_of_many_gets_the_turn_and_only_with_work),
        cmocka_unit_test(any_name_comes_back_and_shifts_no_column),
    };

    job.start = (uint64_t)time(NULL) - 3 * DAY;
    const int status = cmocka_run_group_tests(tests, NULL, NULL);
    arena_free(&arena);
    return status;
}
