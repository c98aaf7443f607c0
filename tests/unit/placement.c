#include "report/placement/bisect.h"
#include "report/placement/partition.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { MOST_RANKS = 1024, MOST_FLOWS = 8 * MOST_RANKS };

#define PODS                                                                                       \
    "SwitchName=a Level=0 LinkSpeed=1 Nodes=n[0,4]\n"                                              \
    "SwitchName=b Level=0 LinkSpeed=1 Nodes=n[1,5]\n"                                              \
    "SwitchName=c Level=0 LinkSpeed=1 Nodes=n[2,6]\n"                                              \
    "SwitchName=d Level=0 LinkSpeed=1 Nodes=n[3,7-39]\n"                                           \
    "SwitchName=even Level=1 LinkSpeed=1 Nodes=n[0,2,4,6] Switches=a,c\n"                          \
    "SwitchName=odd Level=1 LinkSpeed=1 Nodes=n[1,3,5,7-39] Switches=b,d\n"                        \
    "SwitchName=top Level=2 LinkSpeed=1 Nodes=n[0-39] Switches=even,odd\n"

static struct job {
    uint32_t ranks, nodes, node_of[MOST_RANKS];
    size_t count;
    struct flow flows[MOST_FLOWS];
    const char *topology; /* of the nodes n0, n1 and so on, as scontrol shows it */
    uint64_t offswitch;   /* set by improve */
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

static struct fabric make_fabric(struct arena *arena)
{
    struct hosts hosts = { 0 };

    for (uint32_t node = 0; node < job.nodes; node++)
        *LIST_ADD(arena, &hosts.names) = arena_printf(arena, "n%u", node);
    struct fabric_draft *draft = fabric_begin(arena, &hosts);
    fabric_add_listing(draft, job.topology ? job.topology : "");
    return fabric_finish(draft);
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
    const struct fabric fabric = make_fabric(&arena);
    uint64_t before = crossing_bytes();
    uint64_t both = before + partition_offswitch_bytes(&graph, &fabric, job.node_of);
    assert_int_equal(graph_offnode_bytes(&graph, job.node_of), before);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        change[job.node_of[rank]]--;
    assert_int_equal(partition_improve(&graph, &fabric, job.node_of, &err), 0);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        change[job.node_of[rank]]++;
    for (uint32_t node = 0; node < MOST_RANKS; node++)
        assert_int_equal(change[node], 0);
    assert_int_equal(graph_offnode_bytes(&graph, job.node_of), crossing_bytes());
    assert_true(crossing_bytes() <= before);
    job.offswitch = partition_offswitch_bytes(&graph, &fabric, job.node_of);
    assert_true(crossing_bytes() + job.offswitch <= both);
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
        job.topology = seed % 2 ? NULL : PODS;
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

static void heavy_pairs_get_one_switch_even_with_a_rank_on_each_node(void **state)
{
    start_in_blocks(6, 1);
    job.topology = "BlockName=b1 BlockIndex=0 Nodes=n[0-1] BlockSize=2\n"
                   "BlockName=b2 BlockIndex=1 Nodes=n[2-5] BlockSize=4\n"
                   "AggregatedBlock=b[1-2] BlockIndex=2 Nodes=n[0-5] BlockSize=6\n";
    for (uint32_t rank = 0; rank < 3; rank++)
        add_flow(rank, rank + 3, 1000);
    assert_int_equal(improve(), 3000);
    assert_int_equal(job.offswitch, 0);
}

/* A ring must leave each of 8 nodes, 4 leaves and 2 pods once. */
static void a_ring_crosses_each_level_of_a_tree_no_more_than_it_must(void **state)
{
    uint32_t pod_crossings = 0;

    start_in_blocks(8, 4);
    job.topology = PODS;
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        add_flow(rank, (rank + 1) % job.ranks, 100);
    assert_int_equal(improve(), 8 * 100);
    assert_int_equal(job.offswitch, 4 * 100);
    for (uint32_t rank = 0; rank < job.ranks; rank++)
        pod_crossings += job.node_of[rank] % 2 != job.node_of[(rank + 1) % job.ranks] % 2;
    assert_int_equal(pod_crossings, 2);
}

/* The squares are the best for the nodes already, and only stand under the wrong switches. */
static void whole_nodes_trade_places(void **state)
{
    enum { SIDE = 32, SQUARE = 8 };

    start_in_blocks(16, 64);
    job.topology = "SwitchName=a Level=0 Nodes=n[0,2,5,7,8,10,13,15]\n"
                   "SwitchName=b Level=0 Nodes=n[1,3,4,6,9,11,12,14]\n";
    for (uint32_t rank = 0; rank < job.ranks; rank++) {
        job.node_of[rank] = rank / SIDE / SQUARE * 4 + rank % SIDE / SQUARE;
        if (rank % SIDE < SIDE - 1)
            add_flow(rank, rank + 1, 1);
        if (rank + SIDE < job.ranks)
            add_flow(rank, rank + SIDE, 1);
    }
    assert_int_equal(improve(), 6 * SIDE);
    assert_int_equal(job.offswitch, SIDE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_job_keeps_its_ranks_per_node_and_gets_no_worse),
        cmocka_unit_test(groups_that_were_dealt_round_the_nodes_are_gathered),
        cmocka_unit_test(a_grid_in_strips_comes_close_to_squares),
        cmocka_unit_test(the_best_map_is_left_as_it_is),
        cmocka_unit_test(heavy_pairs_get_one_switch_even_with_a_rank_on_each_node),
        cmocka_unit_test(a_ring_crosses_each_level_of_a_tree_no_more_than_it_must),
        cmocka_unit_test(whole_nodes_trade_places),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
