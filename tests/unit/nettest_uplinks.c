/* The survey of switches on made-up networks, whose figures follow from their links' rates. */
#include <math.h>

#include "common/bundle/nettest_verdict.h"
#include "nettest/plan.h"
#include "nettest/uplinks.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { MOST_NODES = 256, NODE_RATE = 1000, LEAVES_IN_POD = 4 };

/* Rates are in MiB/s, and 0 is a healthy link. Nodes and switches count from 0. */
struct network {
    uint32_t nodes, nodes_in_leaf;
    double node_rate[MOST_NODES], leaf_rate[MOST_NODES], pod_rate[MOST_NODES];
    double leaf_usec[MOST_NODES];
    uint32_t lost_rounds;                /* the last ones, for lack of time */
    double host_slowdown[UPLINK_ROUNDS]; /* of all pairs in that round */
    double inside_speedup[UPLINK_ROUNDS];
};

static struct arena arena;

static double limit(double rate, double link, uint32_t streams)
{
    return link > 0 ? fmin(rate, link / streams) : rate;
}

static double bandwidth(const struct network *network, uint32_t a, uint32_t b, uint32_t streams)
{
    const uint32_t ends[] = { a, b }, leaf = network->nodes_in_leaf, pod = leaf * LEAVES_IN_POD;
    double rate = NODE_RATE;

    if (b == NO_PARTNER)
        return NAN;
    for (size_t i = 0; i < LENGTH(ends); i++) {
        rate = limit(rate, network->node_rate[ends[i]], 1);
        if (a / leaf != b / leaf)
            rate = limit(rate, network->leaf_rate[ends[i] / leaf], streams < leaf ? streams : leaf);
        if (a / pod != b / pod)
            rate = limit(rate, network->pod_rate[ends[i] / pod], streams);
    }
    return rate;
}

static double latency(const struct network *network, uint32_t a, uint32_t b)
{
    const uint32_t first = a / network->nodes_in_leaf, second = b / network->nodes_in_leaf;

    if (b == NO_PARTNER)
        return NAN;
    return first == second ? 1 : 1.6 + network->leaf_usec[first] + network->leaf_usec[second];
}

static struct crossings measure(const struct network *network, const struct tier *tier,
                                uint32_t node)
{
    const uint32_t streams = tier_streams(tier);
    struct crossings own = crossings_unknown();

    for (uint32_t round = 0; round < UPLINK_ROUNDS - network->lost_rounds; round++) {
        const double slowdown = fmax(1, network->host_slowdown[round]);
        const double inside_slowdown = slowdown / fmax(1, network->inside_speedup[round]);
        const uint32_t inside = tier_partner_inside(tier, node, round);
        const uint32_t alone = tier_partner_outside(tier, node, round, 1);
        const uint32_t many = tier_partner_outside(tier, node, round, streams);
        /* Anything else would hang the real test. */
        assert_true(inside == NO_PARTNER || tier_partner_inside(tier, inside, round) == node);
        assert_true(alone == NO_PARTNER || tier_partner_outside(tier, alone, round, 1) == node);
        assert_true(many == NO_PARTNER || tier_partner_outside(tier, many, round, streams) == node);
        own.inside_latency[round] = latency(network, node, inside) * inside_slowdown;
        own.inside_bandwidth[round] = bandwidth(network, node, inside, 1) / inside_slowdown;
        own.latency[round] = latency(network, node, alone) * slowdown;
        own.bandwidth[round] = bandwidth(network, node, alone, 1) / slowdown;
        own.full_bandwidth[round] = bandwidth(network, node, many, streams) / slowdown;
    }
    return own;
}

/* Each node comes from the survey of nodes as if all its partners had been under other leaves. */
static const char *verdict(const struct network *network)
{
    struct nettest_run *run =
        nettest_add_run(&arena, &(struct nettest_section){ 0 }, "tool", NETTEST_ISOLATED);
    struct switch_path paths[MOST_NODES];
    struct crossings crossings[MOST_NODES];
    struct tier tiers[MOST_TIERS];

    run->typical_bandwidth = NODE_RATE;
    for (uint32_t i = 0; i < network->nodes; i++) {
        const uint32_t leaf = i / network->nodes_in_leaf;
        struct nettest_node *node = nettest_add_node(&arena, run, arena_printf(&arena, "n%u", i));
        node->bandwidth =
            limit(limit(NODE_RATE, network->node_rate[i], 1), network->leaf_rate[leaf], 1);
        node->slow_bandwidth = node->bandwidth < NODE_RATE / 2.0;
        paths[i] = switch_path_parse(
            &arena, arena_printf(&arena, "top.pod%u.leaf%u.n", leaf / LEAVES_IN_POD, leaf),
            "switch.switch.switch.node", "n");
    }
    const uint32_t count = tiers_find(&arena, run, paths, tiers);
    for (struct tier *tier = tiers; tier < tiers + count; tier++) {
        tier_list_members(&arena, tier, network->nodes);
        for (uint32_t i = 0; i < network->nodes; i++)
            crossings[i] = measure(network, tier, i);
        uplinks_judge(run, tiers, (uint32_t)(tier - tiers), crossings);
    }
    const char *text = nettest_verdict(&arena, run);
    return text ? text : "";
}

#define VERDICT(...) verdict(&(struct network){ __VA_ARGS__ })

static void a_slow_uplink_is_named_and_its_nodes_are_not(void **state)
{
    assert_string_equal(VERDICT(6, 2, .leaf_rate[1] = 100),
                        "The uplink of leaf1 is slow with every partner: 100.0 MiB/s against "
                        "1000.0 within a switch.");
    assert_string_equal(VERDICT(208, 8, .leaf_usec[24] = 8.4),
                        "The uplink of leaf24 is slow with every partner: 10.0 usec against 1.0 "
                        "within a switch.");
    assert_string_equal(VERDICT(4, 2, .leaf_rate[1] = 100),
                        "The uplink between leaf0 and leaf1 is slow: 100.0 MiB/s against 1000.0 "
                        "within a switch. It takes three switches to tell at which end.");
    assert_text_contains(VERDICT(6, 2, .leaf_rate = { 100, 100 }), "uplinks of all 3 switches");
}

static void a_slow_uplink_higher_up_is_not_blamed_on_the_leaves(void **state)
{
    assert_string_equal(VERDICT(64, 4, .pod_rate[2] = 100),
                        "The uplink of pod2 is slow with every partner: 100.0 MiB/s against "
                        "1000.0 within a switch.");
}

/* The first pod's only partner is behind the slow link. */
static void a_slow_leaf_alone_in_its_pod_casts_no_blame_on_another_pod(void **state)
{
    const char *expected =
        "The uplink of leaf4 is slow with every partner: 100.0 MiB/s against "
        "1000.0 within a switch. It may be a link beyond pod1, under which no other "
        "switch took part.";

    assert_string_equal(VERDICT(10, 2, .leaf_rate[4] = 100), expected);
    assert_string_equal(VERDICT(10, 2, .pod_rate[1] = 100), expected);
    assert_string_equal(VERDICT(10, 2, .pod_rate[0] = 100), expected);
}

static void a_busy_host_or_a_lucky_round_makes_no_uplink_slow(void **state)
{
    const char *none = "None of the 2 uplinks stands out as slow.";

    assert_string_equal(VERDICT(4, 2, .host_slowdown = { 1, 9, 9, 9, 9, 9 }), none);
    assert_string_equal(VERDICT(4, 2, .inside_speedup = { 1, 4, 1, 4 }), none);
    assert_text_contains(VERDICT(4, 2, .leaf_rate[1] = 10, .host_slowdown = { 1, 9, 9, 9, 9, 9 }),
                         "The uplink between leaf0 and leaf1 is slow");
}

static void a_test_that_is_cut_short_needs_three_crossings(void **state)
{
    assert_string_equal(VERDICT(4, 2, .leaf_rate[1] = 100, .lost_rounds = 4), "");
    assert_text_contains(VERDICT(4, 2, .leaf_rate[1] = 100, .lost_rounds = 3), "is slow");
}

static void oversubscription_is_no_fault_but_lost_cables_are(void **state)
{
    assert_string_equal(VERDICT(30, 8, .leaf_rate = { 2400, 2400, 2400, 2400 }),
                        "None of the 4 uplinks stands out as slow.");
    assert_string_equal(VERDICT(32, 8, .leaf_rate = { 4000, 4000, 2000, 4000 }),
                        "The uplink of leaf2 is slow with every partner: 250.0 MiB/s for each of 8 "
                        "pairs against a typical 500.0.");
}

static void a_lone_node_cannot_be_told_from_its_uplink(void **state)
{
    const char *text = VERDICT(4, 3, .leaf_rate[1] = 100);

    assert_text_contains(text, "No other node under leaf1 took part, so it may be the uplink.");
    assert_null(strstr(text, "The uplink"));
    assert_string_equal(VERDICT(4, 4), "");
}

static void a_slow_node_never_makes_an_uplink_slow(void **state)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed << 32;
        struct network network = { .nodes = 2 + (uint32_t)random_below(&random, 60),
                                   .nodes_in_leaf = 1 + (uint32_t)random_below(&random, 9) };
        network.node_rate[random_below(&random, network.nodes)] = 100;
        network.lost_rounds = seed % 2 ? (uint32_t)random_below(&random, UPLINK_ROUNDS) : 0;
        const char *text = verdict(&network);
        assert_string_equal(strstr(text, "The uplink") ? text : "", "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_uplink_is_named_and_its_nodes_are_not),
        cmocka_unit_test(a_slow_uplink_higher_up_is_not_blamed_on_the_leaves),
        cmocka_unit_test(a_slow_leaf_alone_in_its_pod_casts_no_blame_on_another_pod),
        cmocka_unit_test(a_busy_host_or_a_lucky_round_makes_no_uplink_slow),
        cmocka_unit_test(a_test_that_is_cut_short_needs_three_crossings),
        cmocka_unit_test(oversubscription_is_no_fault_but_lost_cables_are),
        cmocka_unit_test(a_lone_node_cannot_be_told_from_its_uplink),
        cmocka_unit_test(a_slow_node_never_makes_an_uplink_slow),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failed;
}
