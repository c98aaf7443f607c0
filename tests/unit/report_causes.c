/* Each cause and its near misses, on made-up evidence of a run of 100 seconds. */
#include <math.h>

#include "report/causes/diagnose.h"
#include "tests/support/unit.h"

enum { LENGTH_SECONDS = 100, MOST_RANKS = 8, SHM = 1, TCP = 2, RDMA = 4 };

static struct arena arena;

/* The ranks share the nodes in blocks. One that is not said to queue has a core to itself. */
struct run {
    int ranks, nodes;
    double useful[MOST_RANKS], queued[MOST_RANKS];
    bool sleeps; /* in place of computing */
};

static void add_rank(struct node_evidence *node, const struct run *run, int rank)
{
    const double useful = run->useful[rank], queued = run->queued[rank];
    const double cpu = LENGTH_SECONDS - queued - (run->sleeps ? useful : 0);

    node->ranks++;
    node->wall_time = node->sampled_time = node->ranks * LENGTH_SECONDS;
    node->useful += useful;
    node->cpu_time += cpu;
    node->cpu_wait += queued;
    node->most_cpu_wait = fmax(node->most_cpu_wait, queued);
    node->second_most_useful =
        fmax(node->second_most_useful, node->ranks > 1 ? fmin(useful, node->most_useful) : NAN);
    node->second_least_useful =
        fmin(node->second_least_useful, node->ranks > 1 ? fmax(useful, node->least_useful) : NAN);
    if (!(useful <= node->most_useful)) {
        node->most_useful = useful;
        node->most_useful_rank = rank;
        node->busiest_cpu_time = cpu;
        node->busiest_cpu_wait = queued;
    }
    if (!(useful >= node->least_useful)) {
        node->least_useful = useful;
        node->least_useful_rank = rank;
    }
}

static struct world_evidence world_of(struct run run)
{
    struct world_evidence world = world_evidence_unknown();
    const int nodes = run.nodes ? run.nodes : 1;

    world.label = "7.0";
    world.size = run.ranks;
    world.io_time = world.lone_io_time = world.wait_time = world.sync_wait = 0;
    for (int i = 0; i < nodes; i++) {
        struct node_evidence node = node_evidence_unknown();
        node.node = arena_printf(&arena, "n%d", i + 1);
        node.ranks = node.useful = node.cpu_time = node.cpu_wait = 0;
        node.longest = LENGTH_SECONDS;
        node.local_transport = SHM;
        node.remote_transport = nodes > 1 ? TCP : 0;
        for (int rank = i * run.ranks / nodes; rank < (i + 1) * run.ranks / nodes; rank++)
            add_rank(&node, &run, rank);
        world.busiest_time = fmax(world.busiest_time, node.most_useful);
        *LIST_ADD(&arena, &world.nodes) = node;
    }
    return world;
}

static struct world_evidence even(int nodes, double useful)
{
    return world_of((struct run){ 4, nodes, { useful, useful, useful, useful } });
}

/* The kinds with their costs, in the order of the rules. */
static const char *found(struct world_evidence world)
{
    const struct diagnosis diagnosis = diagnose_world(&arena, &world);
    const char *text = "";

    EACH (finding, diagnosis.findings)
        text = arena_printf(&arena, "%s%s%s %.0f", text, *text ? ", " : "", finding->kind,
                            finding->cost);
    return text;
}

static void assert_says(struct world_evidence world, const char *words)
{
    const struct diagnosis diagnosis = diagnose_world(&arena, &world);
    const struct finding *first = diagnosis.findings.items;

    assert_non_null(first);
    assert_text_contains(
        arena_printf(&arena, "%s %s %s", first->title, first->evidence, first->advice), words);
}

static void what_no_rule_explains_is_unexplained_below_80_percent(void **state)
{
    assert_string_equal(found(even(1, 81)), "");
    assert_string_equal(found(even(1, 79)), "unexplained 84");
    assert_says(even(2, 35), "may be the network or ranks that are late in turn");
}

static void twice_the_work_on_half_is_imbalance_and_on_one_a_straggler(void **state)
{
    const struct world_evidence on_one_node = world_of((struct run){ 4, 2, { 50, 50, 100, 100 } });

    assert_string_equal(found(world_of((struct run){ 4, 1, { 100, 50, 100, 50 } })),
                        "imbalance 100");
    assert_string_equal(found(world_of((struct run){ 2, 1, { 100, 50 } })), "imbalance 50");
    assert_string_equal(found(world_of((struct run){ 4, 1, { 100, 80, 100, 80 } })), "");
    assert_string_equal(found(world_of((struct run){ 4, 2, { 50, 50, 100, 50 } })),
                        "straggler 150");
    assert_string_equal(found(on_one_node), "imbalance 100");
    assert_says(on_one_node, "rule it out with --exclude=n2");
}

static void imbalance_may_move_from_rank_to_rank(void **state)
{
    struct world_evidence world = even(1, 60);

    world.busiest_time = 100;
    assert_string_equal(found(world), "imbalance 160");
    /* Each rank has one turn of working alone. */
    world.serial_rank_time = world.stretch_time = world.longest_call = 13;
    assert_string_equal(found(world), "imbalance 160");
    world.busiest_time = 65;
    assert_string_equal(found(world), "unexplained 160");
}

static void a_serial_phase_is_a_stretch_and_not_a_part_of_every_step(void **state)
{
    struct world_evidence world = world_of((struct run){ 4, 1, { 100, 60, 60, 60 } });

    world.serial_rank = 0;
    world.serial_rank_time = world.stretch_time = world.longest_call = 40;
    world.parallel_time = 60;
    world.most_calls = 4 * 40;
    assert_string_equal(found(world), "serial-phase 120");
    assert_says(world, "rank 0 works while all others wait");
    world.stretch_time = world.longest_call = 1;
    assert_string_equal(found(world), "straggler 120");
    /* Forty checkpoints among a hundred thousand steps. */
    world.most_calls = 4 * 100000;
    assert_string_equal(found(world), "serial-phase 120");
}

static void a_rank_with_little_work_in_every_step_makes_no_serial_phase(void **state)
{
    struct world_evidence world = world_of((struct run){ 2, 1, { 100, 16 } });

    world.serial_rank = 0;
    world.serial_rank_time = world.stretch_time = 40;
    world.parallel_time = 60;
    world.longest_call = 0.01;
    assert_string_equal(found(world), "imbalance 84");
    /* Rank 0 reads the input, and broadcasts it piece by piece. */
    world.nodes = world_of((struct run){ 2, 1, { 100, 60 } }).nodes;
    assert_string_equal(found(world), "serial-phase 40");
}

static void format_1_shows_a_serial_tail_and_says_what_it_lacks(void **state)
{
    struct world_evidence world = world_of((struct run){ 2, 1, { 100, 10 } });

    world.busiest_time = world.nodes.items->cpu_wait = NAN;
    world.nodes.items->busiest_cpu_wait = NAN;
    assert_says(world, "Waiting for a core was not recorded");
    world.nodes.items->wall_time = 110;
    assert_string_equal(found(world), "serial-phase 90");
}

static struct world_evidence crowded(struct run run, double threads, double cpus, double node_cpus)
{
    const struct world_evidence world = world_of(run);
    struct node_evidence *node = world.nodes.items;

    node->busy_threads = node->crowded_threads = threads;
    node->crowded_cpu_count = cpus;
    node->crowded_cpus = cpus == 1 ? "0" : "0-1";
    node->node_cpus = node_cpus;
    return world;
}

static void waiting_for_a_core_is_found_although_it_looks_useful(void **state)
{
    const struct run two = { 2, 1, { 100, 100 }, { 50, 50 } };

    assert_string_equal(found(crowded(two, 2, 1, 64)), "cpu-contention 100");
    assert_says(crowded(two, 2, 1, 64), "share CPU 0, of the node's 64");
    assert_says(crowded(two, 2, 1, 64), "--cpu-bind=cores");
    assert_says(crowded(two, 2, 1, 1), "--ntasks-per-node=1");
    assert_says(crowded(two, 4, 2, 64), "--cpus-per-task=2");
    assert_says(crowded(two, 2, 2, 64), "--exclusive");
    assert_string_equal(found(world_of((struct run){ 2, 1, { 100, 100 }, { 14, 14 } })), "");
    assert_string_equal(found(world_of((struct run){ 2, 1, { 0, 0 }, { 50, 50 } })),
                        "cpu-contention 200");
}

static void two_ranks_that_yield_one_core_lose_half(void **state)
{
    struct world_evidence world = world_of((struct run){ 2, 1, { 50, 50 }, { 50, 50 } });

    world.settings = "\nOMPI_MCA_mpi_yield_when_idle=1";
    assert_string_equal(found(world), "cpu-contention 100");
}

static void ranks_that_wait_for_a_core_are_not_also_stragglers(void **state)
{
    assert_string_equal(found(world_of((struct run){ 4, 1, { 100, 50, 50, 50 }, { 50 } })),
                        "cpu-contention 200");
    assert_string_equal(
        found(world_of((struct run){ 4, 2, { 50, 50, 100, 100 }, { 0, 0, 50, 50 } })),
        "cpu-contention 200");
}

static void queueing_that_delays_nobody_is_no_contention(void **state)
{
    assert_string_equal(
        found(world_of((struct run){ 4, 1, { 100, 0, 0, 0 }, { 0, 33, 33, 33 }, .sleeps = true })),
        "straggler 300");
    assert_string_equal(
        found(world_of((struct run){ 4, 1, { 25, 25, 25, 25 }, { 25, 25, 25, 25 }, true })),
        "unexplained 300");
}

static void tcp_within_a_node_is_slow_if_it_carried_enough(void **state)
{
    struct world_evidence world = even(1, 50);

    world.nodes.items->local_transport = TCP;
    world.nodes.items->local_tcp_bytes = 100e9;
    world.settings = "\nOMPI_MCA_btl=tcp,self\nUCX_TLS=^rc";
    assert_string_equal(found(world), "slow-transport 200");
    assert_says(world, "The job had OMPI_MCA_btl=tcp,self. let MPI choose: unset OMPI_MCA_btl");
    world.settings = "\nOMPI_MCA_btl=^openib\nUCX_TLS=^sm";
    assert_says(world, "The job had UCX_TLS=^sm.");
    world.settings = "\nUCX_TLS=^xpmem";
    assert_says(world, "over TCP. look for a transport");
    world.nodes.items->local_tcp_bytes = 1e6;
    assert_string_equal(found(world), "unexplained 200");
}

/* Each node's sockets are busy for that long, on a link that claims 10 Gbit/s. */
static struct world_evidence sending(struct world_evidence world, double busy, double bytes,
                                     double delivery_rate)
{
    EACH (node, world.nodes) {
        node->tcp_bytes = bytes;
        node->most_tcp_busy_time = node->tcp_busy_time = busy;
        node->tcp_delivery_rate = delivery_rate;
        node->tcp_least_rtt = 20e-6;
        node->tcp_link_rate = 1.25e9;
    }
    return world;
}

static void tcp_between_nodes_is_slow_only_beside_rdma(void **state)
{
    const struct world_evidence world = sending(even(2, 40), 60, 60e9, 1e9);

    assert_string_equal(found(world), "network-bound 240");
    world.nodes.items[0].port = "mlx5_0:1";
    assert_string_equal(found(world), "network-bound 240");
    world.nodes.items[1].port = "mlx5_0:1";
    assert_string_equal(found(world), "slow-transport 240");
    assert_says(world, "although mlx5_0:1 is up");
}

static void a_throttled_link_is_told_from_delayed_acknowledgements(void **state)
{
    const struct run crowd = { 4, 2, { 10, 10, 10, 10 }, { 50, 50, 50, 50 } };
    const struct run uneven = { 4, 2, { 50, 50, 100, 100 } };

    assert_string_equal(found(sending(even(2, 10), 90, 2.25e9, 25e6)), "network-bound 360");
    assert_string_equal(found(sending(even(2, 70), 30, 0.75e9, 25e6)), "network-bound 120");
    /* On each node one rank sends the halos, and the other only joins a reduction. */
    const struct world_evidence crowded_link = sending(world_of(crowd), 80, 2e9, 25e6);
    EACH (node, crowded_link.nodes)
        node->tcp_busy_time = 160;
    assert_string_equal(found(crowded_link), "network-bound 320");
    assert_string_equal(found(sending(even(2, 40), 60, 0.75e9, 1e9)), "unexplained 240");
    assert_string_equal(found(sending(world_of(uneven), 50, 0.75e9, 1e9)), "imbalance 100");
    /* Eight ranks that work strictly in turn fill the whole run. */
    const struct run pipeline = { 8, 2, { 12, 12, 12, 12, 12, 12, 12, 12 } };
    assert_string_equal(found(sending(world_of(pipeline), 88, 2.25e9, 1e9)), "unexplained 704");
}

static void a_link_is_not_blamed_for_shared_cores_or_tiny_messages(void **state)
{
    const struct run one_core = { 2, 2, { 0, 0 }, { 50, 50 } };
    struct world_evidence world = sending(even(2, 40), 60, 0.3e9, 1e9);

    assert_string_equal(found(sending(world_of(one_core), 50, 0.4e9, 4e9)), "cpu-contention 200");
    /* As many probes for a lost tail as steps, where the peer was only late. */
    world.nodes.items->tcp_retransmits = 10000;
    assert_string_equal(found(world), "unexplained 240");
    world = sending(even(2, 10), 90, 0.3e9, 1e9);
    assert_string_equal(found(world), "network-bound 360");
    world.p2p_time = 360;
    world.p2p_count = world.p2p_tiny = 20e6;
    assert_string_equal(found(world), "tiny-messages 360");
}

static void an_rdma_port_is_believed_up_to_the_jobs_own_bytes(void **state)
{
    struct world_evidence world = even(2, 40);

    EACH (node, world.nodes) {
        node->remote_transport = RDMA;
        node->port = "mlx5_0:1";
        node->port_rate = 12.5e9;
        node->port_bytes = 600e9;
    }
    world.coll_bytes = 1200e9;
    assert_string_equal(found(world), "network-bound 240");
    world.coll_bytes = 1e9;
    assert_string_equal(found(world), "unexplained 240");
}

static void time_in_files_is_io_unless_it_waits_for_a_late_rank(void **state)
{
    struct world_evidence world = even(1, 10);

    world.io_time = 360;
    assert_string_equal(found(world), "io-bound 360");
    /* One rank writes, and the others wait for it in a barrier. */
    world.io_time = world.lone_io_time = 90;
    world.sync_wait = 270;
    assert_string_equal(found(world), "io-bound 360");

    world = world_of((struct run){ 4, 1, { 100, 50, 100, 50 } });
    world.io_time = 100;
    assert_string_equal(found(world), "imbalance 100");
    world = even(1, 91);
    world.io_time = 36;
    assert_string_equal(found(world), "");
}

static void a_rank_that_hands_out_work_is_no_fault_until_others_wait_for_it(void **state)
{
    const double workers[] = { 98, 40 };
    const char *const expected[] = { "", "hot-spot 180" };

    for (size_t i = 0; i < LENGTH(workers); i++) {
        struct world_evidence world =
            world_of((struct run){ 4, 1, { 1, workers[i], workers[i], workers[i] } });
        struct node_evidence *node = world.nodes.items;
        world.p2p_count = 1000;
        node->busiest_rank = 0;
        node->busiest_bytes = node->p2p_sent_bytes = 60e9;
        node->second_busiest_bytes = 20e9;
        assert_string_equal(found(world), expected[i]);
    }
    assert_string_equal(found(world_of((struct run){ 4, 1, { 2, 100, 100, 100 } })),
                        "imbalance 98");
}

static void tiny_collectives_are_not_blamed_for_waiting(void **state)
{
    struct world_evidence world = even(1, 50);

    world.coll_time = 200;
    world.coll_count = world.coll_tiny = 100e6;
    assert_string_equal(found(world), "tiny-collectives 200");
    /* Each takes half a millisecond. */
    world.coll_count = world.coll_tiny = 400e3;
    assert_string_equal(found(world), "unexplained 200");

    world = world_of((struct run){ 4, 1, { 100, 20, 100, 20 } });
    world.coll_time = 160;
    world.coll_count = world.coll_tiny = 100e6;
    assert_string_equal(found(world), "imbalance 160");
}

static void tiny_collectives_do_not_take_the_time_in_files(void **state)
{
    /* The imbalance is waited out in the collectives, and all else is MPI-IO. */
    struct world_evidence world = world_of((struct run){ 4, 1, { 70, 20, 70, 20 } });

    world.io_time = world.lone_io_time = 120;
    world.coll_time = 100;
    world.coll_count = world.coll_tiny = 10e6;
    assert_string_equal(found(world), "imbalance 100, io-bound 120");
}

static void rdma_is_not_taken_to_be_as_slow_as_tcp(void **state)
{
    struct world_evidence world = even(2, 50);

    /* Each takes 200 microseconds. */
    world.coll_time = 200;
    world.coll_count = world.coll_tiny = 1e6;
    assert_string_equal(found(world), "tiny-collectives 200");
    EACH (node, world.nodes)
        node->remote_transport = RDMA;
    assert_string_equal(found(world), "unexplained 200");
    world.coll_count = world.coll_tiny = 20e6;
    assert_string_equal(found(world), "tiny-collectives 200");
}

static double off_cpu(struct world_evidence world)
{
    return diagnose_world(&arena, &world).off_cpu;
}

static void useful_time_off_the_cpu_is_told_as_far_as_it_was_sampled(void **state)
{
    const struct world_evidence asleep = world_of((struct run){ 2, 1, { 100, 100 }, { 0 }, true });

    assert_true(off_cpu(asleep) == 200);
    assert_true(off_cpu(even(1, 100)) == 0);
    assert_true(off_cpu(world_of((struct run){ 2, 1, { 100, 100 }, { 50, 50 } })) == 0);
    asleep.nodes.items->sampled_time = 20;
    assert_true(off_cpu(asleep) == 20);
}

static double up_to(double most, unsigned *seed)
{
    return most * rand_r(seed) / RAND_MAX;
}

static void no_second_is_counted_twice(void **state)
{
    unsigned seed = 1;
    size_t several = 0;

    for (int i = 0; i < 5000; i++) {
        struct run run = { MOST_RANKS, 2, .sleeps = i % 3 == 0 };
        const double most = up_to(LENGTH_SECONDS, &seed), queued = i % 2 ? up_to(60, &seed) : 0;
        for (int rank = 0; rank < MOST_RANKS; rank++) {
            run.useful[rank] = up_to(most, &seed);
            run.queued[rank] = fmin(up_to(queued, &seed), LENGTH_SECONDS - run.useful[rank]);
        }
        struct world_evidence world =
            sending(world_of(run), up_to(100, &seed), up_to(5e9, &seed), up_to(2e8, &seed));
        world.busiest_time += up_to(LENGTH_SECONDS - world.busiest_time, &seed);
        world.io_time = up_to(200, &seed);
        world.lone_io_time = up_to(world.io_time, &seed);
        world.coll_time = world.sync_wait = up_to(400, &seed);
        world.coll_count = world.coll_tiny = up_to(1e7, &seed);
        world.serial_rank_time = world.stretch_time = world.longest_call = up_to(most, &seed);
        world.nodes.items->local_transport = i % 5 ? SHM : TCP;
        world.nodes.items->local_tcp_bytes = up_to(20e9, &seed);

        const struct diagnosis diagnosis = diagnose_world(&arena, &world);
        double cost = 0;
        EACH (finding, diagnosis.findings) {
            assert_true(finding->cost >= 0);
            cost += finding->cost;
        }
        assert_true(cost <= diagnosis.capacity - diagnosis.useful + diagnosis.cpu_wait + 1e-6);
        assert_true(diagnosis.findings.count || diagnosis.useful > 0.8 * diagnosis.capacity);
        several += diagnosis.findings.count > 2;
    }
    assert_true(several > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_no_rule_explains_is_unexplained_below_80_percent),
        cmocka_unit_test(twice_the_work_on_half_is_imbalance_and_on_one_a_straggler),
        cmocka_unit_test(imbalance_may_move_from_rank_to_rank),
        cmocka_unit_test(a_serial_phase_is_a_stretch_and_not_a_part_of_every_step),
        cmocka_unit_test(a_rank_with_little_work_in_every_step_makes_no_serial_phase),
        cmocka_unit_test(format_1_shows_a_serial_tail_and_says_what_it_lacks),
        cmocka_unit_test(waiting_for_a_core_is_found_although_it_looks_useful),
        cmocka_unit_test(two_ranks_that_yield_one_core_lose_half),
        cmocka_unit_test(ranks_that_wait_for_a_core_are_not_also_stragglers),
        cmocka_unit_test(queueing_that_delays_nobody_is_no_contention),
        cmocka_unit_test(tcp_within_a_node_is_slow_if_it_carried_enough),
        cmocka_unit_test(tcp_between_nodes_is_slow_only_beside_rdma),
        cmocka_unit_test(a_throttled_link_is_told_from_delayed_acknowledgements),
        cmocka_unit_test(a_link_is_not_blamed_for_shared_cores_or_tiny_messages),
        cmocka_unit_test(an_rdma_port_is_believed_up_to_the_jobs_own_bytes),
        cmocka_unit_test(time_in_files_is_io_unless_it_waits_for_a_late_rank),
        cmocka_unit_test(a_rank_that_hands_out_work_is_no_fault_until_others_wait_for_it),
        cmocka_unit_test(tiny_collectives_are_not_blamed_for_waiting),
        cmocka_unit_test(tiny_collectives_do_not_take_the_time_in_files),
        cmocka_unit_test(rdma_is_not_taken_to_be_as_slow_as_tcp),
        cmocka_unit_test(useful_time_off_the_cpu_is_told_as_far_as_it_was_sampled),
        cmocka_unit_test(no_second_is_counted_twice),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);

    arena_free(&arena);
    return failed;
}
