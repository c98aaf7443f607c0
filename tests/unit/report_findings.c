/* Findings and waiting, from made-up times on either side of each threshold. */
#include <math.h>

#include "common/clock.h"
#include "common/operations.h"
#include "report/diagnosis/finding.h"
#include "tests/support/database.h"
#include "tests/support/unit.h"

enum { RANKS = 4, RANKS_PER_NODE = 2, WALL_SECONDS = 100, CALLS = 100000, START = 1700000000 };

/* Ranks 0-1 and 2-3 each share a node and a communicator "pair". */
struct job {
    double world[RANKS], pair[RANKS], receive[RANKS]; /* seconds in MPI_Allreduce and MPI_Recv */
    bool step_for_each_node;
    double stuck[RANKS];   /* the part of world in a call that never returned */
    int killed_in_receive; /* a rank, or 0 for none */
};

static void add_time(struct bundle *bundle, struct comm_record *comm, uint32_t op, double seconds)
{
    *LIST_ADD(&bundle->arena, &comm->ops) =
        (struct op_record){ .op = op, .calls = CALLS, .time_ns = (uint64_t)llround(seconds * 1e9) };
}

static struct comm_record *add_comm(struct bundle *bundle, struct rank_record *rank, uint64_t id,
                                    const char *name, uint32_t size)
{
    struct comm_record *comm = LIST_ADD(&bundle->arena, &rank->comms);

    *comm = (struct comm_record){
        .id = id, .measured = MEASURED_ALL, .name = name, .size = size, .instances = 1
    };
    return comm;
}

static void load_node(struct store *store, const struct job *job, uint32_t node)
{
    struct bundle bundle;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle.cluster = "test";
    bundle.job_id = 1;
    bundle.step.id = job->step_for_each_node ? node : 0;
    bundle.step.node = node ? "n2" : "n1";
    bundle.step.start_ns = (uint64_t)START * NS_PER_SECOND;
    for (uint32_t i = node * RANKS_PER_NODE; i < (node + 1) * RANKS_PER_NODE; i++) {
        struct rank_record *rank = LIST_ADD(&bundle.arena, &bundle.ranks);
        *rank = (struct rank_record){ .world = 1,
                                      .world_size = RANKS,
                                      .rank = i,
                                      .last_op = OP_Recv,
                                      .start_ns = bundle.step.start_ns,
                                      .wall_ns = (uint64_t)WALL_SECONDS * NS_PER_SECOND };
        if (i && (int)i == job->killed_in_receive)
            rank->state = RANK_IN_CALL;
        struct comm_record *world = add_comm(&bundle, rank, 1, "world", RANKS);
        add_time(&bundle, world, OP_Allreduce, job->world[i]);
        world->ops.items->stuck_ns = (uint64_t)llround(job->stuck[i] * 1e9);
        add_time(&bundle, world, OP_Recv, job->receive[i]);
        add_time(&bundle, add_comm(&bundle, rank, 2 + node, "pair", 2), OP_Allreduce, job->pair[i]);
    }
    bundle_finish(&bundle);
    must_load(store, &bundle);
}

static const char *describe(struct call *call)
{
    struct findings findings = { 0 };
    struct rows comms = { 0 };
    const char *text = "";

    assert_int_equal(overview_load(call), 0);
    assert_int_equal(call_fetch(call, "comms", &comms), 0);
    assert_int_equal(findings_collect(call, &findings), 0);
    EACH (comm, comms)
        if (row_number(comm, "WaitTime") > 0)
            text =
                arena_printf(&call->arena, "%s%s waits %g for %g; ", text, row_text(comm, "Comm"),
                             row_number(comm, "WaitTime"), row_number(comm, "Straggler"));
    EACH (finding, findings)
        text = arena_printf(&call->arena, "%s%s costs %g; ", text, finding->kind, finding->cost);
    return text;
}

/* Neither the order of the nodes nor the steps that they are in may matter. */
static void expect(struct job job, const char *expected)
{
    for (uint32_t variant = 0; variant < 4; variant++) {
        struct call call = { .parameters = json_object(), .source.store = open_empty_store() };
        job.step_for_each_node = variant / 2;
        load_node(call.source.store, &job, variant % 2);
        load_node(call.source.store, &job, !(variant % 2));
        assert_string_equal(describe(&call), expected);
        source_close(&call.source);
        json_decref(call.parameters);
        arena_free(&call.arena);
    }
}

/* These bundles have no word of the kernel's, as those of format 1 have none. */
static void a_straggler_costs_an_eighth_of_the_time(void **state)
{
    (void)state;
    expect((struct job){ .world = { 20, 21, 2, 20 } },
           "world waits 55 for 2; straggler costs 55; ");
    expect((struct job){ .world = { 2, 20, 21, 20 } },
           "world waits 55 for 0; straggler costs 55; ");
    expect((struct job){ .world = { 18, 18, 2, 18 } }, "world waits 48 for 2; ");
    expect((struct job){ .world = { 6, 6, 2, 6 } }, "world waits 12 for nan; ");
}

static void time_that_old_data_cannot_explain_is_waiting(void **state)
{
    (void)state;
    expect((struct job){ .world = { 52, 52, 40, 52 } },
           "world waits 36 for nan; waiting costs 196; ");
    expect((struct job){ .world = { 70, 70, 40, 70 } },
           "world waits 90 for 2; straggler costs 90; waiting costs 160; ");
    expect((struct job){ .world = { 21, 21, 21, 21 } }, "waiting costs 84; ");
    expect((struct job){ .world = { 19, 19, 19, 19 } }, "");
}

static void a_rank_that_was_held_up_itself_is_no_straggler(void **state)
{
    (void)state;
    expect((struct job){ .pair = { 0, 0, 1, 31 } }, "pair waits 30 for 2; ");
    expect((struct job){ .pair = { 0, 0, 1, 31 }, .receive = { 31, 31, 30, 0 } },
           "pair waits 30 for nan; waiting costs 124; ");
}

static void two_late_ranks_are_imbalance_on_whichever_nodes(void **state)
{
    (void)state;
    expect((struct job){ .world = { 61, 61, 1, 1 } },
           "world waits 120 for nan; imbalance costs 120; ");
    expect((struct job){ .world = { 61, 1, 61, 1 } },
           "world waits 120 for nan; imbalance costs 120; ");
    expect((struct job){ .world = { 21, 1, 21, 1 } }, "world waits 40 for nan; ");
}

static void a_rank_stuck_in_a_call_is_no_straggler(void **state)
{
    (void)state;
    expect((struct job){ .receive = { 30, 30, 30, 1 } }, "straggler costs 87; ");
    expect((struct job){ .receive = { 30, 30, 30, 1 }, .killed_in_receive = 3 },
           "stopped costs nan; ");
    expect(
        (struct job){ .world = { 91, 91, 91, 1 }, .stuck = { 90, 90, 90 }, .killed_in_receive = 1 },
        "stopped costs nan; ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straggler_costs_an_eighth_of_the_time),
        cmocka_unit_test(time_that_old_data_cannot_explain_is_waiting),
        cmocka_unit_test(a_rank_that_was_held_up_itself_is_no_straggler),
        cmocka_unit_test(two_late_ranks_are_imbalance_on_whichever_nodes),
        cmocka_unit_test(a_rank_stuck_in_a_call_is_no_straggler),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
