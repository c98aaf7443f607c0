#include "report/placement/bisect.h"
#include "report/placement/partition.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { MOST_RANKS = 1024, MOST_FLOWS = 8 * MOST_RANKS };

static struct job {
    uint32_t ranks, nodes, node_of[MOST_RANKS];
    size_t count;
    struct flow flows[MOST_FLOWS];
} job;

static void add_flow(uint32_t from, uint32_t to, uint64_t bytes)
{
    job.flows[job.count++] = (struct flow){ from, to, bytes };
}

static uint64_t crossing_bytes(void)
{
    uint64_t bytes = 0;

    for (const struct flow *flow = job.flows; flow < job.flows + job.count; flow++)
        bytes += job.node_of[flow->from] != job.node_of[flow->to] ? flow->bytes : 0;
    return bytes;
}

/* Also checks what must always hold: no node's count changes, and nothing gets worse. */
static uint64_t improve(void)
{
    struct arena arena = { 0 };
    struct error err;
    int change[MOST_RANKS] = { 0 };

    if (bisect_available(&err) != 0) {
        print_message("# %s\n", err.text);
        skip();
    }
    struct graph graph = graph_from_flows(&arena, job.ranks, job.flows, job.count);
    uint64_t before = crossing_bytes();
    assert_int_equal(graph_offnode_bytes(&graph, job.node_of), before);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        change[job.node_of[rank]]--;
    assert_int_equal(partition_improve(&graph, job.nodes, job.node_of, &err), 0);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        change[job.node_of[rank]]++;
    for (uint32_t node = 0; node < MOST_RANKS; node++)
        assert_int_equal(change[node], 0);
    assert_int_equal(graph_offnode_bytes(&graph, job.node_of), crossing_bytes());
    assert_true(crossing_bytes() <= before);
    arena_free(&arena);
    return crossing_bytes();
}

static void start_in_blocks(uint32_t nodes, uint32_t ranks_per_node)
{
    job = (struct job){ .ranks = nodes * ranks_per_node, .nodes = nodes };
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        job.node_of[rank] = rank / ranks_per_node;
}

static void any_job_keeps_its_ranks_per_node_and_gets_no_worse(void **state)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed << 32;
        job = (struct job){ .ranks = 1 + (uint32_t)random_below(&random, 40) };
        job.nodes = 1 + (uint32_t)random_below(&random, job.ranks);
        for (uint32_t rank = 0; rank < job.ranks; rank++)
            job.node_of[rank] =
                rank < job.nodes ? rank : (uint32_t)random_below(&random, job.nodes);
        for (uint64_t left = random_below(&random, 4 * job.ranks); left > 0; left--) {
            uint32_t from = (uint32_t)random_below(&random, job.ranks);
            uint32_t to = (uint32_t)random_below(&random, job.ranks);
            uint64_t most_bytes = UINT64_C(1) << random_below(&random, 54);
            add_flow(from, to, random_below(&random, most_bytes));
        }
        improve();
    }
}

static void groups_that_were_dealt_round_the_nodes_are_gathered(void **state)
{
    for (uint32_t nodes = 2; nodes <= 13; nodes++) {
        start_in_blocks(nodes, 12);
        for (uint32_t rank = 0; rank < job.ranks; rank++)
            add_flow(rank, (rank + nodes) % job.ranks, UINT64_C(5) << 40);
        assert_int_equal(improve(), 0);
    }
}

/* 16 strips of 32 x 2 have 15 borders of 32 links, and 16 squares of 8 x 8 have 6. */
static void a_grid_in_strips_comes_close_to_squares(void **state)
{
    enum { SIDE = 32, BYTES = 1000, BEST = 6 * SIDE * BYTES };

    start_in_blocks(16, 64);
    for (uint32_t rank = 0; rank < job.ranks; rank++) {
        if (rank % SIDE < SIDE - 1)
            add_flow(rank, rank + 1, BYTES);
        if (rank + SIDE < job.ranks)
            add_flow(rank, rank + SIDE, BYTES);
    }
    assert_int_equal(crossing_bytes(), 15 * SIDE * BYTES);
    assert_in_range(improve(), BEST, BEST * 11 / 10);
}

static void the_best_map_is_left_as_it_is(void **state)
{
    start_in_blocks(4, 8);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        add_flow(rank, (rank + 1) % job.ranks, 100);
    assert_int_equal(improve(), 4 * 100);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        assert_int_equal(job.node_of[rank], rank / 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_job_keeps_its_ranks_per_node_and_gets_no_worse),
        cmocka_unit_test(groups_that_were_dealt_round_the_nodes_are_gathered),
        cmocka_unit_test(a_grid_in_strips_comes_close_to_squares),
        cmocka_unit_test(the_best_map_is_left_as_it_is),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
