/* What mpiacct-nettest reads and writes: a run's file, options, greetings and payloads. */
#include <math.h>

#include "common/bundle/nettest_file.h"
#include "nettest/pair/greeting.h"
#include "nettest/pair/payload.h"
#include "tests/support/database.h"
#include "tests/support/nettest_sample.h"
#include "tests/support/unit.h"

#define assert_same(member) assert_memory_equal(&a->member, &b->member, sizeof a->member)
#define assert_same_text(member)                                                                   \
    assert_string_equal(a->member ? a->member : "(none)", b->member ? b->member : "(none)")
/* The members from one to the other, which hold neither pointers nor padding. */
#define assert_same_range(first, last)                                                             \
    assert_memory_equal(&a->first, &b->first,                                                      \
                        (const char *)(&a->last + 1) - (const char *)&a->first)

static void assert_same_result(const struct nettest_result *a, const struct nettest_result *b)
{
    assert_same_text(test);
    assert_same_text(skipped);
    assert_same_range(size, units);
    assert_same_range(isolated, rcache);
    assert_same(congestion.count);
    for (size_t i = 0; i < a->congestion.count; i++) {
        assert_same(congestion.items[i].congestor);
        assert_same_range(congestion.items[i].throughput, congestion.items[i].canaries);
    }
    assert_same(nodes.count);
    for (size_t i = 0; i < a->nodes.count; i++) {
        assert_same(nodes.items[i].node);
        assert_same_range(nodes.items[i].avg, nodes.items[i].loaded_p99);
    }
}

static void assert_same_survey(const struct nettest_run *a, const struct nettest_run *b)
{
    assert_same_range(typical_latency, typical_bandwidth);
    assert_same(nodes.count);
    for (size_t i = 0; i < a->nodes.count; i++) {
        assert_same_text(nodes.items[i].name);
        assert_same(nodes.items[i].canary);
        assert_same_range(nodes.items[i].latency, nodes.items[i].slow_bandwidth);
        assert_same(nodes.items[i].leaf);
    }
    assert_same(switches.count);
    for (size_t i = 0; i < a->switches.count; i++) {
        assert_same_text(switches.items[i].name);
        assert_same_range(switches.items[i].height, switches.items[i].slow_when_full);
    }
    assert_same(worst_pairs.count);
    for (size_t i = 0; i < a->worst_pairs.count; i++)
        assert_same(worst_pairs.items[i]);
}

static void assert_same_run(const struct nettest_run *a, const struct nettest_run *b)
{
    assert_same_text(tool);
    assert_same_text(tool_version);
    assert_same(mode);
    assert_same_range(start_ns, threads);
    assert_same_text(node_list);
    assert_same_text(mpi_library);
    assert_same_text(ucx_version);
    assert_same_text(settings);
    assert_same_text(problem);
    assert_same_survey(a, b);
    assert_same(congestors.count);
    for (size_t i = 0; i < a->congestors.count; i++) {
        assert_same(congestors.items[i].congestor);
        assert_same_range(congestors.items[i].size, congestors.items[i].nodes);
        assert_same_text(congestors.items[i].skipped);
        assert_same(congestors.items[i].alone);
    }
    assert_same(results.count);
    for (size_t i = 0; i < a->results.count; i++)
        assert_same_result(&a->results.items[i], &b->results.items[i]);
}

static void any_run_comes_back_from_its_file_and_loads(void **state)
{
    struct store *store = open_empty_store();
    struct error err;

    for (uint32_t seed = 1; seed <= 300; seed++) {
        struct bundle bundle;
        struct bytes file;
        bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
        bundle.cluster = bundle.step.node = "test";
        bundle.job_id = seed;

        struct nettest_run *run = random_nettest_run(&bundle.arena, seed);
        struct nettest_run *read = LIST_ADD(&bundle.arena, &bundle_nettest(&bundle)->runs);
        assert_int_equal(nettest_file_encode(&bundle.arena, run, &file, &err), 0);
        assert_int_equal(nettest_file_decode(&bundle.arena, file, read, &err), 0);
        assert_same_run(random_nettest_run(&bundle.arena, seed), read);
        bundle_finish(&bundle);
        must_load(store, &bundle);
    }
    assert_string_equal(rows_of(store, "SELECT count(*) FROM nettest_run"), "300");
    store_close(store);
}

static void a_file_that_is_cut_extended_or_foreign_is_refused(void **state)
{
    struct arena arena = { 0 };
    struct nettest_run read;
    struct bytes file;
    struct error err;

    for (uint64_t seed = 1; seed <= 5; seed++) {
        assert_int_equal(nettest_file_encode(&arena, random_nettest_run(&arena, seed), &file, &err),
                         0);
        for (size_t size = 0; size < file.size; size++)
            assert_int_equal(
                nettest_file_decode(&arena, (struct bytes){ file.data, size }, &read, &err), -1);
    }
    char *copy = memcpy(arena_alloc(&arena, file.size + 1, 1), file.data, file.size);
    assert_int_equal(
        nettest_file_decode(&arena, (struct bytes){ copy, file.size + 1 }, &read, &err), -1);
    assert_text_contains(err.text, "goes on after its end");
    copy[0] ^= 1;
    assert_int_equal(nettest_file_decode(&arena, (struct bytes){ copy, file.size }, &read, &err),
                     -1);
    assert_text_contains(err.text, "not a result of mpiacct-nettest");

    struct nettest_run *run = random_nettest_run(&arena, 1);
    run->typical_latency = -1;
    assert_int_equal(nettest_file_encode(&arena, run, &file, &err), -1);
    run->typical_latency = INFINITY;
    assert_int_equal(nettest_file_encode(&arena, run, &file, &err), -1);
    arena_free(&arena);
}

static struct error mistake;

#define PARSE(options, ...) parse(options, (const char *[]){ "nettest", __VA_ARGS__, NULL })

static int parse(struct options *options, const char **argv)
{
    int argc = 0;

    while (argv[argc])
        argc++;
    return options_parse(options, argc, (char **)argv, &mistake);
}

static void the_defaults_are_gpcnets_and_never_load_the_network(void **state)
{
    struct options options;

    assert_int_equal(PARSE(&options, "--verbose"), 0);
    assert_int_equal(options.mode, NETTEST_ISOLATED);
    assert_int_equal(options.time_ms, 30000);
    assert_memory_equal(options.sizes, ((uint64_t[]){ 8, 131072, 8, 4096, 4096 }),
                        sizeof options.sizes);
    assert_int_equal(PARSE(&options, "--tests", " Allreduce ,ring-latency", "LOAD", "--time=0.5"),
                     0);
    assert_int_equal(options.tests, 1 << ALLREDUCE | 1 << RING_LATENCY);
    assert_int_equal(options.time_ms, 500);
}

static void a_mistake_names_the_option_and_what_it_takes(void **state)
{
    static const char *const cases[][4] = {
        { "lod", "--time", "1", "\"lod\" is not one of isolated, load, pair" },
        { "load", "--time", "0", "--time: \"0\" is not a number of seconds from 0.1" },
        { "load", "--time", "nan", "--time: " },
        { "load", "--seed", "-1", "--seed: \"-1\" is not a whole number" },
        { "load", "--tests", "allreduce,", "--tests: \"\" is not one of ring-latency," },
        { "load", "--tests", "tag-latency", "tag-latency is for pair, not for load" },
        { "load", "--congestors", "all", "not one of alltoall, incast, put-incast, get-broadcast" },
        { "load", "--congestor-size", "17M", "is not a size from 1 to 16M" },
        { "load", "--allreduce-size", "12", "give a multiple of 8" },
        { "load", "--canaries", "", "--canaries: it is empty" },
        { "load", "--verbose", "--time", "--time needs a value" },
        { "load", "--verbose", "-x", "unknown option \"-x\"" },
        { "load", "--verbose", "n1", "\"n1\" is one word too many" },
        { "isolated", "--canaries", "n1", "--canaries is for load, not for isolated" },
        { "pair", "--rings", "3", "--rings is for isolated and load, not for pair" },
        { "pair", "--size", "1M:8", "runs backwards" },
        { "pair", "--size", "2G", "is not a size from 1 to 1024M" },
        { "pair", "--threads", "257", "from 1 to 256" },
        { "pair", "--port", "65536", "from 1 to 65535" },
        { "pair", "--progress", "sleep",
          "polling, blocking, wait, thread-polling, thread-blocking" },
    };
    struct options options;

    for (size_t i = 0; i < LENGTH(cases); i++) {
        assert_int_equal(PARSE(&options, cases[i][0], cases[i][1], cases[i][2]), -1);
        assert_text_contains(mistake.text, cases[i][3]);
    }
}

static void a_greeting_carries_the_options_and_nothing_that_a_terminal_obeys(void **state)
{
    struct arena arena = { 0 };
    struct greeting greeting;
    const char *argv[] = {
        "/opt/my tools/nettest", "pair", "::1", "--size=8:4K", "--verify", NULL
    };
    struct bytes message = greeting_write(&arena, "n1\033[2J,n2", "leaf\033", (char **)argv);

    assert_int_equal(greeting_read(&arena, message, &greeting, &mistake), 0);
    assert_string_equal(greeting.node, "n1__2J_n2");
    assert_true(greeting.options.verify && greeting.options.last_size == 4096);
    assert_string_equal(greeting.leaf, "leaf_");
    message = greeting_write(&arena, "n1", NULL, (char **)argv);
    assert_int_equal(greeting_read(&arena, message, &greeting, &mistake), 0);
    assert_null(greeting.leaf);
    while (message.size-- > 0)
        assert_int_equal(greeting_read(&arena, message, &greeting, &mistake), -1);
    argv[4] = "--threads=100000";
    assert_int_equal(greeting_read(&arena, greeting_write(&arena, "n1", NULL, (char **)argv),
                                   &greeting, &mistake),
                     -1);
    assert_text_contains(mistake.text, "from 1 to 256");
    arena_free(&arena);
}

static void any_wrong_bit_stale_message_or_moved_block_is_found(void **state)
{
    unsigned char buffer[41];

    for (size_t size = 1; size <= sizeof buffer; size++) {
        payload_fill(buffer, size, size);
        assert_int_equal(payload_check(buffer, size, size), size);
        for (size_t bit = 0; bit < 8 * size; bit++) {
            buffer[bit / 8] ^= (unsigned char)(1 << bit % 8);
            assert_int_equal(payload_check(buffer, size, size), bit / 8);
            buffer[bit / 8] ^= (unsigned char)(1 << bit % 8);
        }
    }
    assert_in_range(payload_check(buffer, sizeof buffer, sizeof buffer + 2), 0, 7);
    memcpy(buffer + 16, buffer + 24, 8);
    assert_int_equal(payload_check(buffer, sizeof buffer, sizeof buffer), 16);
}

int main(void)
{
    const struct CMUnitTest unit_tests[] = {
        cmocka_unit_test(any_run_comes_back_from_its_file_and_loads),
        cmocka_unit_test(a_file_that_is_cut_extended_or_foreign_is_refused),
        cmocka_unit_test(the_defaults_are_gpcnets_and_never_load_the_network),
        cmocka_unit_test(a_mistake_names_the_option_and_what_it_takes),
        cmocka_unit_test(a_greeting_carries_the_options_and_nothing_that_a_terminal_obeys),
        cmocka_unit_test(any_wrong_bit_stale_message_or_moved_block_is_found),
    };

    return cmocka_run_group_tests(unit_tests, NULL, NULL);
}
