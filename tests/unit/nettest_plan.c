/* Who meets whom, and who is blamed afterwards. */
#include <math.h>

#include "common/bundle/nettest_verdict.h"
#include "nettest/plan.h"
#include "nettest/stats/outliers.h"
#include "tests/support/unit.h"

enum { MOST_NODES = 40 };

static void every_order_of_a_ring_is_as_likely_and_a_seed_repeats_it(void **state)
{
    unsigned seen[3][3][3] = { 0 };
    uint32_t order[MOST_NODES], again[MOST_NODES];

    for (uint64_t ring = 0; ring < 6000; ring++) {
        plan_shuffle(order, 3, 7, plan_ring_stream(0, ring));
        seen[order[0]][order[1]][order[2]]++;
    }
    /* 1,000 each, with a standard deviation of 29. */
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++)
            if (first != second)
                assert_in_range(seen[first][second][3 - first - second], 900, 1100);

    plan_shuffle(order, MOST_NODES, 7, plan_ring_stream(0, 0));
    plan_shuffle(again, MOST_NODES, 7, plan_ring_stream(0, 0));
    assert_memory_equal(order, again, sizeof order);
    plan_shuffle(again, MOST_NODES, 8, plan_ring_stream(0, 0));
    assert_memory_not_equal(order, again, sizeof order);
    plan_shuffle(again, MOST_NODES, 7, plan_ring_stream(1, 0));
    assert_memory_not_equal(order, again, sizeof order);
}

static void every_two_nodes_meet_once(void **state)
{
    for (uint32_t count = 2; count <= MOST_NODES; count++)
        for (uint32_t node = 0; node < count; node++) {
            uint64_t met = UINT64_C(1) << node;
            for (uint32_t round = 0; round < plan_rounds(count); round++) {
                uint32_t partner = plan_partner(node, count, round);
                if (partner == NO_PARTNER)
                    continue;
                assert_int_equal(plan_partner(partner, count, round), node);
                assert_false(met >> partner & 1);
                met |= UINT64_C(1) << partner;
            }
            assert_int_equal(met, (UINT64_C(1) << count) - 1);
        }
}

static void a_fifth_are_canaries_and_congestors_take_turns_below_eight_nodes(void **state)
{
    static const unsigned turns_by_nodes[] = { [2] = 4, 4, 2, 2, 2, 2, 1, 1, 1 };
    struct turn turns[CONGESTORS];

    assert_int_equal(plan_canaries(4), 2);
    assert_int_equal(plan_canaries(11), 3);
    assert_int_equal(plan_canaries(64), 13);
    for (uint32_t nodes = 2; nodes < LENGTH(turns_by_nodes); nodes++) {
        assert_int_equal(plan_turns(15, nodes, turns), turns_by_nodes[nodes]);
        for (unsigned wanted = 1; wanted <= 15; wanted++) {
            unsigned count = plan_turns(wanted, nodes, turns), dealt = 0;
            for (const struct turn *turn = turns; turn < turns + count; turn++) {
                assert_in_range(turn->count, 1, nodes / 2);
                for (unsigned i = 0; i < turn->count; i++)
                    dealt += 1u << turn->congestors[i];
            }
            assert_int_equal(dealt, wanted);
        }
    }
}

/* Pairs have 2 usec and 1,000 MiB/s, or these where either (or just one) is among the bits. */
struct fault {
    uint64_t nodes;
    double latency, bandwidth;
    bool only_across;
};

static const struct nettest_run *survey(struct arena *arena, uint32_t count, struct fault fault)
{
    struct nettest_run *run =
        nettest_add_run(arena, &(struct nettest_section){ 0 }, "test", NETTEST_ISOLATED);
    struct meetings meetings[MOST_NODES];

    for (uint32_t node = 0; node < count; node++) {
        nettest_add_node(arena, run, arena_printf(arena, "n%u", node));
        for (uint32_t round = 0; round < SURVEY_ROUNDS; round++) {
            uint32_t other =
                round < plan_rounds(count) ? plan_partner(node, count, round) : NO_PARTNER;
            bool met = other != NO_PARTNER;
            uint64_t faulty = met ? (fault.nodes >> node & 1) + (fault.nodes >> other & 1) : 0;
            bool slow = fault.only_across ? faulty == 1 : faulty > 0;
            meetings[node].partners[round] = other;
            meetings[node].latency[round] = !met ? NAN : slow ? fault.latency : 2;
            meetings[node].bandwidth[round] = !met ? NAN : slow ? fault.bandwidth : 1000;
        }
    }
    outliers_find(arena, run, meetings);
    return run;
}

static void one_slow_node_is_named_and_none_of_its_partners(void **state)
{
    struct arena arena = { 0 };

    for (uint32_t count = 3; count <= MOST_NODES; count++) {
        const struct nettest_run *run = survey(&arena, count, (struct fault){ 1 << 1, 2, 600 });
        assert_string_equal(
            nettest_verdict(&arena, run),
            "Node n1 is slow with every partner: 600.0 MiB/s against a typical 1000.0.");
        assert_true(run->worst_pairs.items->first == 1 || run->worst_pairs.items->second == 1);
        assert_int_equal(run->worst_pairs.count, count == 3 ? 3 : WORST_PAIRS);
    }
    assert_string_equal(nettest_verdict(&arena, survey(&arena, 8, (struct fault){ 0x84, 4, 1000 })),
                        "Node n2 is slow with every partner: 4.0 usec against a typical 2.0.\n"
                        "Node n7 is slow with every partner: 4.0 usec against a typical 2.0.");
    arena_free(&arena);
}

static void a_small_difference_or_a_slow_trunk_blames_no_node(void **state)
{
    struct arena arena = { 0 };

    assert_string_equal(nettest_verdict(&arena, survey(&arena, 8, (struct fault){ 2, 3.9, 700 })),
                        "None of the 8 nodes stands out as slow.");
    assert_string_equal(
        nettest_verdict(&arena, survey(&arena, 8, (struct fault){ 3, 50, 10, true })),
        "None of the 8 nodes stands out as slow.");
    assert_string_equal(nettest_verdict(&arena, survey(&arena, 2, (struct fault){ 2, 50, 10 })),
                        "It takes three nodes to tell which one is slow.");
    arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_of_a_ring_is_as_likely_and_a_seed_repeats_it),
        cmocka_unit_test(every_two_nodes_meet_once),
        cmocka_unit_test(a_fifth_are_canaries_and_congestors_take_turns_below_eight_nodes),
        cmocka_unit_test(one_slow_node_is_named_and_none_of_its_partners),
        cmocka_unit_test(a_small_difference_or_a_slow_trunk_blames_no_node),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
