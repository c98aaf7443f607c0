/* A node whose clock is wrong, in a job that has run for 600 s and whose second node it is. */
#include <stdio.h>
#include <time.h>

#include "common/bundle/usage.h"
#include "common/clock.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { DAY = 86400 };

static time_t now;

/* Makes it that many seconds after midnight, local time. */
static void set_time_of_day(long seconds)
{
    char zone[32];

    now = time(NULL);
    const long west = ((now - seconds) % DAY + DAY) % DAY;
    snprintf(zone, sizeof zone, "AAA%ld:%02ld:%02ld", west / 3600, west / 60 % 60, west % 60);
    setenv("TZ", zone, 1);
    tzset();
}

static void assert_one_job_of_today(int64_t start_error, int64_t end_error, bool has_ended)
{
    const struct synthetic job = { 7, .nodes = 2, .ranks_per_node = 1,
                                   .start = (uint64_t)now - SYNTHETIC_SECONDS };
    struct store *store = open_empty_store();
    struct bundle bundle;

    synthetic_job(&job, &bundle);
    bundle.job.final = has_ended;
    must_load(store, &bundle);
    synthetic_node(&job, 0, &bundle);
    must_load(store, &bundle);
    for (int repeat = 0; repeat < 2; repeat++) {
        synthetic_node(&job, 1, &bundle);
        bundle.step.start_ns += (uint64_t)(start_error * NS_PER_SECOND);
        bundle.ranks.items[0].start_ns += (uint64_t)(start_error * NS_PER_SECOND);
        bundle.step.end_ns += (uint64_t)(end_error * NS_PER_SECOND);
        must_load(store, &bundle);
    }
    synthetic_job(&job, &bundle);
    must_load(store, &bundle);

    assert_string_equal(rows_of(store, "SELECT nodes_loaded, step.end_time - step.start_time "
                                       "BETWEEN 599 AND 900, world.ranks FROM job, step, world"),
                        "2|1|2");
    assert_string_equal(
        rows_of(store, "SELECT period = date('now', 'localtime') FROM ("
                       "SELECT span, period FROM usage UNION SELECT span, period FROM usage_call "
                       "UNION SELECT span, period FROM usage_library) WHERE span = 'day'"),
        "1");
    store_close(store);
}

static void minutes_of_skew_do_not_cross_midnight(void **state)
{
    set_time_of_day(30);
    assert_one_job_of_today(-200, -200, false);
    set_time_of_day(DAY - 150);
    assert_one_job_of_today(200, 200, false);
}

static void a_clock_that_is_days_off_or_jumps_changes_no_day(void **state)
{
    static const int64_t errors[] = { 3 * DAY, -3 * DAY, INT64_C(-40) * 365 * DAY };

    set_time_of_day(DAY / 2);
    for (size_t i = 0; i < 2 * LENGTH(errors); i++) {
        assert_one_job_of_today(errors[i / 2], errors[i / 2], i % 2);
        assert_one_job_of_today(0, errors[i / 2], i % 2);
        assert_one_job_of_today(errors[i / 2], 0, i % 2);
    }
}

static void a_bundle_that_waited_keeps_its_day(void **state)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    set_time_of_day(DAY / 2);
    const struct synthetic job = { 7, .nodes = 1, .ranks_per_node = 1,
                                   .start = (uint64_t)now - 2 * DAY };
    synthetic_job(&job, &bundle);
    bundle.job.final = false;
    must_load(store, &bundle);
    synthetic_node(&job, 0, &bundle);
    must_load(store, &bundle);
    assert_string_equal(rows_of(store, "SELECT period = date('now', 'localtime', '-2 days') "
                                       "FROM usage_library WHERE span = 'day'"),
                        "1");
    store_close(store);
}

static void a_moved_step_keeps_its_samples(void **state)
{
    const struct synthetic job = { 7, .nodes = 1, .ranks_per_node = 2,
                                   .start = (uint64_t)time(NULL) - SYNTHETIC_SECONDS };
    struct synthetic ahead = job;
    struct store *store = open_empty_store();
    struct bundle bundle;

    synthetic_job(&job, &bundle);
    must_load(store, &bundle);
    ahead.start += 3 * DAY;
    synthetic_node(&ahead, 0, &bundle);
    struct usage_section *section = bundle_data(&bundle, &data_kind_usage);
    EACH (rank, bundle.ranks)
        *LIST_ADD(&bundle.arena, &section->ranks) =
            (struct rank_usage){ rank->pid, rank->start_ns,
                                 .total_cpu_ns = UINT64_C(5) * NS_PER_SECOND };
    must_load(store, &bundle);
    assert_string_equal(
        rows_of(store, "SELECT step.start_time < job.end_time, world.start_time < job.end_time, "
                       "part_usage.ranks, CAST(total_cpu AS INTEGER) "
                       "FROM job, step, world, part_usage, step_usage"),
        "1|1|2|10");
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(minutes_of_skew_do_not_cross_midnight),
        cmocka_unit_test(a_clock_that_is_days_off_or_jumps_changes_no_day),
        cmocka_unit_test(a_bundle_that_waited_keeps_its_day),
        cmocka_unit_test(a_moved_step_keeps_its_samples),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
