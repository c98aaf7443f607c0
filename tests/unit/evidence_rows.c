/* Efficiencies, phases and transports, from bundles whose figures are set by hand. */

#include "common/bundle/phases.h"
#include "common/bundle/ports.h"
#include "common/bundle/usage.h"
#include "common/clock.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/made_job.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

#define SECONDS(count) ((uint64_t)(count)*NS_PER_SECOND)
#define NOT_KNOWN "NULL|NULL|NULL"

enum { MB = 1000000 };

static void begin_node(struct bundle *bundle, uint32_t job_id, uint32_t step_id, uint32_t node)
{
    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle->cluster = "test";
    bundle->job_id = job_id;
    bundle->uid = MADE_UID;
    bundle->step.id = step_id;
    bundle->step.node = arena_printf(&bundle->arena, "n%u", node);
    bundle->step.start_ns = MADE_START_NS;
    bundle->step.end_ns = MADE_START_NS + SECONDS(10);
}

/* It runs for `length` seconds, of which `useful` are outside MPI, and reduces 100 MB. */
static struct rank_record *add_rank(struct bundle *bundle, uint32_t number, uint32_t size,
                                    int useful, int length)
{
    struct rank_record *rank = LIST_ADD(&bundle->arena, &bundle->ranks);

    *rank = (struct rank_record){ .world = bundle->step.id,
                                  .world_size = size,
                                  .rank = number,
                                  .pid = 100 + number,
                                  .start_ns = MADE_START_NS,
                                  .wall_ns = SECONDS(length) };
    struct comm_record *comm = LIST_ADD(&bundle->arena, &rank->comms);
    comm->measured = MEASURED_ALL;
    *LIST_ADD(&bundle->arena, &comm->ops) =
        (struct op_record){ OP_Allreduce, 1, 1, .sent_bytes = 100 * MB,
                            .time_ns = SECONDS(length - useful) };
    return rank;
}

static struct rank_usage *add_usage(struct bundle *bundle, const struct rank_record *rank)
{
    struct usage_section *section = bundle_data(bundle, &data_kind_usage);
    struct rank_usage *usage = LIST_ADD(&bundle->arena, &section->ranks);

    *usage = (struct rank_usage){ rank->pid, rank->start_ns, .sampled_ns = rank->wall_ns };
    return usage;
}

static void finish_node(struct store *store, struct bundle *bundle)
{
    bundle_finish(bundle);
    must_load(store, bundle);
}

static const char *efficiencies(struct store *store, const char *rows)
{
    char sql[256];

    snprintf(sql, sizeof sql,
             "SELECT CAST(round(parallel_eff) AS INTEGER), CAST(round(load_balance) AS INTEGER), "
             "CAST(round(comm_eff) AS INTEGER) FROM %s",
             rows);
    return rows_of(store, sql);
}

static void efficiencies_come_with_the_last_node_and_sum_over_runs(void **state)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    begin_node(&bundle, 1, 0, 1);
    add_rank(&bundle, 0, 4, 8, 10);
    add_rank(&bundle, 1, 4, 4, 10);
    finish_node(store, &bundle);
    assert_string_equal(efficiencies(store, "v1_steps"), NOT_KNOWN);

    /* Rank 3 waits for 6 s in MPI_Finalize. */
    begin_node(&bundle, 1, 0, 2);
    add_rank(&bundle, 2, 4, 2, 10);
    add_rank(&bundle, 3, 4, 2, 4);
    finish_node(store, &bundle);
    assert_string_equal(efficiencies(store, "v1_steps"), "40|50|80");

    /* Useful 16 + 10, ranks times the largest 32 + 10, and times the length 40 + 10. */
    begin_node(&bundle, 1, 1, 1);
    add_rank(&bundle, 0, 1, 10, 10);
    finish_node(store, &bundle);
    assert_string_equal(efficiencies(store, "v1_jobs"), "52|62|84");
    assert_string_equal(efficiencies(store, "v1_daily_usage"), "52|62|84");

    /* A threaded step leaves its job unknown, and the site's sums as they were. */
    begin_node(&bundle, 1, 2, 1);
    add_rank(&bundle, 0, 1, 5, 10)->extra_threads = 1;
    finish_node(store, &bundle);
    assert_string_equal(efficiencies(store, "v1_jobs"), NOT_KNOWN);
    assert_string_equal(efficiencies(store, "v1_daily_usage"), "52|62|84");
    store_close(store);
}

static void efficiencies_are_unknown_after_uneven_pauses_or_an_untimed_hang(void **state)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    for (uint32_t step = 0; step < 3; step++) {
        begin_node(&bundle, 1, step, 1);
        add_rank(&bundle, 0, 2, 10, 12)->paused_ns = SECONDS(2);
        struct rank_record *other = add_rank(&bundle, 1, 2, 6, 12);
        other->paused_ns = SECONDS(step == 1 ? 0 : 2);
        other->state = step == 2 ? RANK_IN_CALL : RANK_FINALIZED;
        finish_node(store, &bundle);
    }
    assert_string_equal(efficiencies(store, "v1_steps"), "60|75|80;" NOT_KNOWN ";" NOT_KNOWN);
    store_close(store);
}

static void a_heterogeneous_jobs_first_part_is_summed_when_its_second_comes(void **state)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    for (uint32_t part = 0; part < 2; part++) {
        begin_node(&bundle, 1 + part, 0, part);
        add_rank(&bundle, part, 2, part ? 8 : 4, 10);
        finish_node(store, &bundle);
    }
    assert_string_equal(efficiencies(store, "v1_daily_usage"), "60|75|80");
    store_close(store);
}

static void a_heterogeneous_jobs_first_part_changes_when_its_world_is_whole(void **state)
{
    enum { THREADED, PAUSED, UNTIMED, CASES };

    for (int which = 0; which < CASES; which++) {
        struct store *store = open_empty_store();
        struct bundle bundle;
        begin_node(&bundle, 1, 0, 1);
        add_rank(&bundle, 0, 2, 5, 10);
        finish_node(store, &bundle);
        rows_of(store, "CREATE TEMP TABLE earlier AS SELECT value FROM change_counter");

        begin_node(&bundle, 2, 0, 2);
        struct rank_record *rank = add_rank(&bundle, 1, 2, 5, 10);
        rank->extra_threads = which == THREADED;
        rank->paused_ns = SECONDS(which == PAUSED ? 2 : 0);
        rank->state = which == UNTIMED ? RANK_IN_CALL : RANK_FINALIZED;
        finish_node(store, &bundle);
        assert_string_equal(
            rows_of(store, "SELECT count(*) FROM job, earlier WHERE changed > value"), "2");
        store_close(store);
    }
}

/* Rank 0 sends 3 MB to rank 1, which is on its node, and 2 MB to rank 2, which is never loaded. */
static void a_heterogeneous_jobs_first_part_is_summed_again_when_a_sibling_comes(void **state)
{
    const char *sql = "SELECT sum(offnode_rest) FROM usage_share";
    struct store *store = open_empty_store();
    struct bundle bundle;

    begin_node(&bundle, 1, 0, 1);
    struct rank_record *rank = add_rank(&bundle, 0, 3, 5, 10);
    struct comm_record *comm = rank->comms.items;
    rank->local_size = 1;
    *LIST_ADD(&bundle.arena, &comm->ops) =
        (struct op_record){ OP_Send, 2, 2, .sent_bytes = 5 * MB };
    *LIST_ADD(&bundle.arena, &comm->peers) = (struct peer_record){ 1, PEER_P2P, 1, 3 * MB };
    *LIST_ADD(&bundle.arena, &comm->peers) = (struct peer_record){ 2, PEER_P2P, 1, 2 * MB };
    finish_node(store, &bundle);
    assert_string_equal(rows_of(store, sql), "5000000");

    begin_node(&bundle, 2, 0, 1);
    add_rank(&bundle, 1, 3, 5, 10);
    finish_node(store, &bundle);
    assert_string_equal(rows_of(store, sql), "2000000");
    store_close(store);
}

/* Each rank works for the first `common` intervals, and one for `alone` more. */
static void a_serial_tail_is_found_in_any_order_and_at_any_resolution(void **state)
{
    for (uint64_t seed = 0; seed < 200000; seed += 1000) {
        uint64_t random = seed;
        const uint64_t ranks = 2 + random_below(&random, 8), busy = random_below(&random, ranks);
        const uint64_t common = 4 * (1 + random_below(&random, 30));
        const uint64_t alone = 4 * (1 + random_below(&random, 30));
        const uint64_t first = 4 * random_below(&random, 1000), turn = random_below(&random, ranks);
        struct phase_point points[TIMELINE_MAX_POINTS];
        struct arena arena = { 0 };
        struct phases sum = { 0 };

        for (uint32_t i = 0; i < ranks; i++) {
            const uint32_t rank = (uint32_t)((i + turn) % ranks);
            const uint32_t shift = (uint32_t)random_below(&random, 3);
            const struct phases own = {
                .ranks = 1,
                .shift = shift,
                .first = first >> shift,
                .points = { points, (common + (rank == busy ? alone : 0)) >> shift },
            };
            EACH (point, own.points)
                *point = (struct phase_point){ PHASE_WHOLE, rank, 0 };
            phases_add(&arena, &sum, &own);
        }
        const struct serial_phases judged = phases_judge(&sum);
        assert_int_equal(judged.rank, busy);
        assert_int_equal(judged.stretch_start_ns, common * TIMELINE_BASE_NS);
        assert_int_equal(judged.stretch_ns, alone * TIMELINE_BASE_NS);
        assert_int_equal(judged.rank_ns, alone * TIMELINE_BASE_NS);
        assert_int_equal(judged.parallel_ns, common * TIMELINE_BASE_NS);
        arena_free(&arena);
    }
}

/* Two nodes of one rank work throughout 150 intervals, which are 10 s. */
static void phases_are_unknown_if_the_nodes_clocks_differ(void **state)
{
    enum { SHIFT = 2, INTERVALS = 150 };
    static const struct {
        int64_t ahead; /* the second node's clock, in intervals */
        const char *busiest_intervals;
    } cases[] = { { 0, "150" }, { 1, "151" },      { -4, "154" },
                  { 5, "" },    { INTERVALS, "" }, { -INTERVALS, "" } };
    const uint64_t interval_ns = TIMELINE_BASE_NS << SHIFT;

    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct store *store = open_empty_store();
        for (uint32_t node = 0; node < 2; node++) {
            struct bundle bundle;
            begin_node(&bundle, 1, 0, node);
            struct rank_record *rank = add_rank(&bundle, node, 2, 10, 10);
            rank->start_ns += node * (uint64_t)cases[i].ahead * interval_ns;
            struct phases own = { .ranks = 1,
                                  .shift = SHIFT,
                                  .first = rank->start_ns / interval_ns };
            while (own.points.count < INTERVALS)
                *LIST_ADD(&bundle.arena, &own.points) = (struct phase_point){ PHASE_WHOLE, node };
            struct phases_section *section = bundle_data(&bundle, &data_kind_phases);
            *LIST_ADD(&bundle.arena, &section->processes) =
                (struct process_phases){ rank->pid, rank->start_ns, own };
            finish_node(store, &bundle);
        }
        assert_string_equal(rows_of(store, "SELECT CAST(round(busiest_time / interval) AS INTEGER) "
                                           " FROM world_phases"),
                            cases[i].busiest_intervals);
        store_close(store);
    }
}

/* The interface's bytes must not pass for RDMA. */
static void add_ports(struct bundle *bundle, uint64_t rdma_bytes)
{
    struct ports_section *section = bundle_data(bundle, &data_kind_ports);

    section->shared = true;
    *LIST_ADD(&bundle->arena, &section->ports) =
        (struct port_record){ "eth0", "Ethernet", .moved[PORT_SENT_BYTES] = 700 * MB };
    if (rdma_bytes)
        *LIST_ADD(&bundle->arena, &section->ports) =
            (struct port_record){ "ib:1", "InfiniBand", .moved[PORT_SENT_BYTES] = rdma_bytes };
}

/* A node has two ranks. Bytes are those of each rank, and of the node's port if it has one. */
static void the_transport_is_what_carried_the_bytes(void **state)
{
    static const struct {
        const char *expected;
        uint32_t size;
        uint64_t local_tcp, remote_tcp, port;
        bool has_verbs, has_fabric, was_killed_early;
    } cases[] = {
        { "shm|0|no", 2 },
        { "shm|0|no", 2, .local_tcp = 500 },
        { "tcp|0|no", 2, .local_tcp = 100 * MB },
        { "|0|no", 2, .was_killed_early = true },
        { "shm|0|no", 2, .port = 900 * MB },
        { "shm|0|no", 2, .port = 4000, .has_verbs = true },
        { "rdma|0|no", 2, .port = 200 * MB, .has_verbs = true },
        { "shm,tcp|100000000|no", 4, .remote_tcp = 50 * MB },
        { "shm,tcp|100000000|no", 4, .remote_tcp = 50 * MB, .port = 101 * MB, .has_verbs = true },
        { "shm,rdma|101000000|yes", 4, .port = 101 * MB, .has_verbs = true },
        { "shm,rdma|101000600|yes", 4, .remote_tcp = 300, .port = 101 * MB, .has_verbs = true },
        { "shm,rdma||", 4, .has_fabric = true },
        { "shm,rdma|101000000|yes", 4, .port = 101 * MB, .has_fabric = true },
        { "||", 4, .port = 101 * MB },
    };

    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct store *store = open_empty_store();
        struct bundle bundle;
        begin_node(&bundle, 1, 0, 1);
        for (uint32_t number = 0; number < 2; number++) {
            struct rank_record *rank = add_rank(&bundle, number, cases[i].size, 5, 10);
            struct rank_usage *usage = add_usage(&bundle, rank);
            usage->tcp.local_bytes = cases[i].local_tcp;
            usage->tcp.sent_bytes = usage->tcp.wire_bytes = cases[i].remote_tcp;
            usage->has_verbs = cases[i].has_verbs;
            usage->has_fabric = cases[i].has_fabric;
            rank->state = cases[i].was_killed_early ? RANK_OUTSIDE : RANK_FINALIZED;
            usage->sampled_ns *= !cases[i].was_killed_early;
        }
        add_ports(&bundle, cases[i].port);
        finish_node(store, &bundle);
        assert_string_equal(listed(store, "1.0", "Transport,WireBytes,WireShared"),
                            cases[i].expected);
        store_close(store);
    }
}

static void the_most_crowded_cpus_are_found(void **state)
{
    static const char *const cpus[] = { "0-7", "2-3", "2", "4-5" };
    struct store *store = open_empty_store();
    struct bundle bundle;

    begin_node(&bundle, 1, 0, 1);
    for (uint32_t rank = 0; rank < LENGTH(cpus); rank++) {
        struct rank_usage *usage = add_usage(&bundle, add_rank(&bundle, rank, 4, 5, 10));
        usage->cpus = cpus[rank];
        usage->busy_threads = rank == 1 ? 4 : 1;
    }
    finish_node(store, &bundle);
    assert_string_equal(rows_of(store, "SELECT crowded_cpus, crowded_cpu_count, crowded_ranks, "
                                       "crowded_threads FROM part_usage"),
                        "2-3|2|1-2|5");
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(efficiencies_come_with_the_last_node_and_sum_over_runs),
        cmocka_unit_test(efficiencies_are_unknown_after_uneven_pauses_or_an_untimed_hang),
        cmocka_unit_test(a_heterogeneous_jobs_first_part_is_summed_when_its_second_comes),
        cmocka_unit_test(a_serial_tail_is_found_in_any_order_and_at_any_resolution),
        cmocka_unit_test(the_transport_is_what_carried_the_bytes),
        cmocka_unit_test(the_most_crowded_cpus_are_found),
        cmocka_unit_test(phases_are_unknown_if_the_nodes_clocks_differ),
        cmocka_unit_test(a_heterogeneous_jobs_first_part_changes_when_its_world_is_whole),
        cmocka_unit_test(a_heterogeneous_jobs_first_part_is_summed_again_when_a_sibling_comes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
