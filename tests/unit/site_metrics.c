#include "server/site_metrics.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "common/bundle/outbox.h"
#include "store/retention.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { GRACE_SECONDS = 10, HOUR = 3600 };

static struct arena arena;

static const char *scrape(struct store *store)
{
    struct evbuffer *out = evbuffer_new();
    struct error err = { "" };

    site_metrics_print(out, store, GRACE_SECONDS, &err);
    assert_string_equal(err.text, "");
    const char *text =
        arena_text(&arena, (const char *)evbuffer_pullup(out, -1), evbuffer_get_length(out));
    evbuffer_free(out);
    return text;
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;

    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static struct synthetic job_of(uint32_t id, uint32_t nodes, uint64_t seconds_ago)
{
    return (struct synthetic){ .job_id = id,
                               .uid = geteuid(),
                               .nodes = nodes,
                               .ranks_per_node = 1,
                               .start = (uint64_t)time(NULL) - SYNTHETIC_SECONDS - seconds_ago };
}

/* Only its first few nodes deliver. */
static void load_job(struct store *store, struct synthetic job, uint32_t delivering,
                     const char *state)
{
    struct bundle bundle;

    synthetic_job(&job, &bundle);
    bundle.job.state = state;
    must_load(store, &bundle);
    for (uint32_t node = 0; node < delivering; node++) {
        synthetic_node(&job, node, &bundle);
        must_load(store, &bundle);
    }
}

static void a_node_is_silent_only_while_it_owes_and_sends_nothing(void **state)
{
    struct store *store = open_empty_store();

    /* n1 to n5 last delivered two hours ago, and have been idle since. */
    load_job(store, job_of(1, 5, 2 * HOUR), 5, "COMPLETED");
    rows_of(store, "UPDATE node_delivery SET delivered = delivered - 7200");
    load_job(store, job_of(2, 4, HOUR), 1, "NODE_FAIL");
    load_job(store, job_of(3, 5, 0), 1, "COMPLETED");
    assert_text_contains(scrape(store), "mpiacct_silent_nodes{cluster=\"test\"} 0\n");

    load_job(store, job_of(4, 3, 60), 2, "COMPLETED");
    const char *text = scrape(store);
    assert_text_contains(text, "mpiacct_silent_nodes{cluster=\"test\"} 1\n");
    assert_text_contains(text, "mpiacct_silent_node_info{cluster=\"test\",node=\"n3\"} 1\n");
    assert_text_contains(text,
                         "mpiacct_missing_bundles{cluster=\"test\",cause=\"node_failure\"} 3\n");
    assert_text_contains(text, "mpiacct_missing_bundles{cluster=\"test\",cause=\"other\"} 1\n");

    load_job(store, job_of(5, 3, 0), 3, "COMPLETED");
    assert_text_contains(scrape(store), "mpiacct_silent_nodes{cluster=\"test\"} 0\n");
    store_close(store);
}

static void load_dropped(struct store *store, struct synthetic job, uint64_t count)
{
    struct bundle bundle;

    synthetic_node(&job, 0, &bundle);
    if (count)
        ((struct outbox_section *)bundle_data(&bundle, &data_kind_outbox))->dropped_bundles = count;
    must_load(store, &bundle);
}

static void the_newest_bundle_tells_how_many_were_dropped(void **state)
{
    struct store *store = open_empty_store();

    load_dropped(store, job_of(2, 1, 60), 7);
    load_dropped(store, job_of(1, 1, HOUR), 3);
    assert_text_contains(scrape(store), "node_dropped_bundles{cluster=\"test\",node=\"n1\"} 7\n");
    load_dropped(store, job_of(3, 1, 0), 0);
    assert_text_contains(scrape(store), "mpiacct_dropped_bundles{cluster=\"test\"} 0\n");
    store_close(store);
}

static void a_count_from_the_future_gives_way_to_the_next(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic ahead = job_of(1, 1, 0), next = job_of(2, 1, 0);

    ahead.start += 1000 * HOUR;
    load_dropped(store, ahead, 7);
    assert_string_equal(rows_of(store, "SELECT dropped_as_of = delivered FROM node_delivery"), "1");
    next.start += 60;
    load_dropped(store, next, 2);
    assert_text_contains(scrape(store), "mpiacct_dropped_bundles{cluster=\"test\"} 2\n");
    store_close(store);
}

static void a_node_is_forgotten_30_days_after_its_last_delivery(void **state)
{
    struct store *store = open_empty_store();
    struct retention retention = { .job_days = 365 };
    struct error err = { "" };

    load_job(store, job_of(1, 2, 0), 2, "COMPLETED");
    rows_of(store, "UPDATE node_delivery SET dropped = 3, delivered = delivered - 29 * 86400");
    assert_text_contains(scrape(store), "mpiacct_dropped_bundles{cluster=\"test\"} 6\n");
    rows_of(store, "UPDATE node_delivery SET delivered = delivered - 2 * 86400 WHERE node = 'n1'");
    const char *text = scrape(store);
    assert_text_contains(text, "mpiacct_dropped_bundles{cluster=\"test\"} 3\n");
    assert_int_equal(occurrences(text, "node=\"n1\""), 0);

    while (retention_slice(store, &retention, &err) > 0)
        continue;
    assert_string_equal(err.text, "");
    assert_string_equal(rows_of(store, "SELECT node FROM node_delivery"), "n2");
    store_close(store);
}

static void the_share_measured_is_of_recent_jobs(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic jobs[] = { job_of(1, 1, 0), job_of(2, 3, 0), job_of(3, 9, 72 * HOUR) };

    for (size_t i = 0; i < LENGTH(jobs); i++) {
        jobs[i].partition = "a\"b\\";
        load_job(store, jobs[i], i == 0, "COMPLETED");
    }
    const char *share =
        strstr(scrape(store), "mpiacct_measured_ratio{cluster=\"test\",partition=\"a\\\"b\\\\\"} ");
    assert_non_null(share);
    assert_float_equal(strtod(strchr(share, ' '), NULL), 0.25, 1e-5);
    store_close(store);
}

/* A test on that many nodes, of which the last few are slow. */
static void load_test(struct store *store, struct synthetic job, double bandwidth, uint32_t nodes,
                      uint32_t slow_nodes)
{
    struct bundle bundle;

    synthetic_node(&job, 0, &bundle);
    struct nettest_run *run = nettest_add_run(&bundle.arena, bundle_nettest(&bundle),
                                              "mpiacct-nettest", NETTEST_ISOLATED);
    run->node_count = nodes;
    nettest_add_result(&bundle.arena, run, TEST_RING_BANDWIDTH, 8, UNITS_MIB_PER_SECOND)
        ->isolated.avg = bandwidth;
    for (uint32_t i = 0; i < nodes; i++) {
        struct nettest_node *node =
            nettest_add_node(&bundle.arena, run, arena_printf(&bundle.arena, "n%u", i + 1));
        node->bandwidth = bandwidth;
        node->slow_bandwidth = i >= nodes - slow_nodes;
    }
    must_load(store, &bundle);
}

static void a_lasting_slowdown_stays_one_and_no_user_can_make_one(void **state)
{
    struct store *store = open_empty_store();
    struct synthetic forged = job_of(99, 1, 0);

    for (uint32_t i = 1; i <= 16; i++)
        load_test(store, job_of(i, 1, 100 - i), i <= 10 ? 100 : 25, 3, 0);
    forged.uid++;
    load_test(store, forged, 1, 3, 1);
    const char *text = scrape(store);
    assert_text_contains(text, "ratio{cluster=\"test\",switch=\"\",test=\"ring-bandwidth\"} 4\n");
    assert_text_contains(text, "per_second{cluster=\"test\",switch=\"\"} 26214400\n");
    assert_text_contains(text, "mpiacct_nettest_slow_nodes{cluster=\"test\"} 0\n");
    store_close(store);
}

#define INSERT_SWITCH                                                                              \
    "INSERT INTO nettest_switch (run, position, name, height, bandwidth, inside_bandwidth, "       \
    "slow_latency, slow_bandwidth) "

static void a_test_that_cannot_judge_clears_nothing(void **state)
{
    struct store *store = open_empty_store();

    load_test(store, job_of(1, 1, 60), 100, 3, 2);
    rows_of(store, INSERT_SWITCH "SELECT max(id), 0, 'a', 0, 1, 100, 0, 1 FROM nettest_run");
    /* Two nodes, of which one was under that switch. */
    load_test(store, job_of(2, 1, 30), 100, 2, 0);
    rows_of(store, INSERT_SWITCH "SELECT max(id), 0, 'a', 0, 1, NULL, 0, 0 FROM nettest_run");
    const char *text = scrape(store);
    assert_text_contains(text, "mpiacct_nettest_slow_nodes{cluster=\"test\"} 2\n");
    assert_text_contains(text, "slow_uplink{cluster=\"test\",switch=\"a\"} 1\n");

    load_test(store, job_of(3, 1, 0), 100, 3, 0);
    rows_of(store, INSERT_SWITCH "SELECT max(id), 0, 'a', 0, 100, 100, 0, 0 FROM nettest_run");
    text = scrape(store);
    assert_text_contains(text, "mpiacct_nettest_slow_nodes{cluster=\"test\"} 0\n");
    assert_text_contains(text, "slow_uplink{cluster=\"test\",switch=\"a\"} 0\n");
    store_close(store);
}

static void ten_thousand_bad_nodes_are_counted_and_few_are_named(void **state)
{
    struct store *store = open_empty_store();

    load_job(store, job_of(1, 10000, 60), 1, "COMPLETED");
    load_test(store, job_of(2, 1, 0), 100, 10000, 9999);
    rows_of(store, INSERT_SWITCH "SELECT run, position, name, 0, 1, 1, 0, position = 1999 "
                                 "FROM nettest_node WHERE position < 2000");
    const char *text = scrape(store);
    assert_text_contains(text, "mpiacct_silent_nodes{cluster=\"test\"} 9999\n");
    assert_text_contains(text, "mpiacct_nettest_slow_nodes{cluster=\"test\"} 9999\n");
    assert_text_contains(text,
                         "mpiacct_nettest_slow_uplink{cluster=\"test\",switch=\"n2000\"} 1\n");
    assert_int_equal(occurrences(text, "node=\""), 2 * METRICS_MAX_NODES);
    assert_int_equal(occurrences(text, "slow_uplink{"), METRICS_MAX_SWITCHES);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_is_silent_only_while_it_owes_and_sends_nothing),
        cmocka_unit_test(the_newest_bundle_tells_how_many_were_dropped),
        cmocka_unit_test(the_share_measured_is_of_recent_jobs),
        cmocka_unit_test(a_lasting_slowdown_stays_one_and_no_user_can_make_one),
        cmocka_unit_test(a_test_that_cannot_judge_clears_nothing),
        cmocka_unit_test(ten_thousand_bad_nodes_are_counted_and_few_are_named),
        cmocka_unit_test(a_count_from_the_future_gives_way_to_the_next),
        cmocka_unit_test(a_node_is_forgotten_30_days_after_its_last_delivery),
    };
    const int status = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return status;
}
