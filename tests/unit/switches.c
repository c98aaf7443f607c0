/* What crosses each uplink, and who shared it, in made-up jobs of one rank on each node. */
#include <stdio.h>

#include "common/bundle/topology.h"
#include "common/bundle/usage.h"
#include "common/clock.h"
#include "common/operations.h"
#include "store/statement.h"
#include "tests/support/database.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, BOB = 1002, START = 1700000000, MOST_NODES = 4 };
#define GB UINT64_C(1000000000)

struct job {
    uint32_t id, uid, start, seconds;
    const char *paths[MOST_NODES]; /* "pod.leaf", or "" for a node without switches */
    uint64_t gigabytes[MOST_NODES][MOST_NODES], fetched_by_0_from_1, collective;
    bool step_for_each_node;
    uint64_t on_wire[MOST_NODES]; /* gigabytes; 0 if the rank was not sampled */
};

static void add_rank(struct bundle *bundle, const struct job *job, uint32_t node, uint32_t nodes)
{
    struct arena *arena = &bundle->arena;
    struct rank_record *rank = LIST_ADD(arena, &bundle->ranks);
    struct op_record send = { .op = OP_Send };

    *rank = (struct rank_record){ .world = job->id,
                                  .world_size = nodes,
                                  .rank = node,
                                  .local_size = 1,
                                  .start_ns = bundle->step.start_ns };
    struct comm_record *comm = LIST_ADD(arena, &rank->comms);
    *comm =
        (struct comm_record){ .id = 1, .measured = MEASURED_ALL, .size = nodes, .instances = 1 };
    for (uint32_t peer = 0; peer < nodes; peer++) {
        const uint64_t bytes = job->gigabytes[node][peer] * GB;
        if (bytes)
            *LIST_ADD(arena, &comm->peers) = (struct peer_record){ peer, PEER_P2P, 1, bytes };
        send.sent_bytes += bytes;
    }
    if (node == 0 && job->fetched_by_0_from_1)
        *LIST_ADD(arena, &comm->peers) =
            (struct peer_record){ 1, PEER_RMA_GET, 1, job->fetched_by_0_from_1 * GB };
    *LIST_ADD(arena, &comm->ops) = send;
    *LIST_ADD(arena, &comm->ops) = (struct op_record){ .op = OP_Alltoall,
                                                       .sent_bytes = job->collective * GB,
                                                       .logical_bytes = job->collective * GB };
    if (job->on_wire[node]) {
        struct usage_section *section = bundle_data(bundle, &data_kind_usage);
        const uint64_t bytes = job->on_wire[node] * GB;
        *LIST_ADD(arena, &section->ranks) =
            (struct rank_usage){ rank->pid, rank->start_ns,
                                 .tcp = { .sent_bytes = bytes, .wire_bytes = bytes } };
    }
}

static void load(struct store *store, struct job job)
{
    uint32_t nodes = 0;

    while (nodes < MOST_NODES && job.paths[nodes])
        nodes++;
    for (uint32_t node = 0; node < nodes; node++) {
        struct bundle bundle;
        bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
        bundle.cluster = "test";
        bundle.job_id = job.id;
        bundle.uid = job.uid;
        bundle.step.id = job.step_for_each_node ? node : 0;
        bundle.step.node = arena_printf(&bundle.arena, "n%u", node);
        bundle.step.start_ns = (uint64_t)(START + job.start) * NS_PER_SECOND;
        bundle.step.end_ns = bundle.step.start_ns + (uint64_t)job.seconds * NS_PER_SECOND;
        add_rank(&bundle, &job, node, nodes);
        if (*job.paths[node])
            *(struct switch_path *)bundle_data(&bundle, &data_kind_topology) = switch_path_parse(
                &bundle.arena, arena_printf(&bundle.arena, "top.%s.n", job.paths[node]),
                "switch.switch.switch.node", "n");
        bundle_finish(&bundle);
        must_load(store, &bundle);
    }
}

struct listing {
    FILE *out;
    const char *fields;
};

/* Figures of a gigabyte or more are printed in gigabytes. */
static int print_fields(void *context, const struct row *row)
{
    const struct listing *listing = context;
    char fields[128], *rest = fields;

    snprintf(fields, sizeof fields, "%s", listing->fields);
    for (const char *field; (field = strsep(&rest, ","));) {
        const double number = row_number(row, field);
        if (row_text(row, field))
            fputs(row_text(row, field), listing->out);
        else if (row_value(row, field)->type != VALUE_NULL)
            fprintf(listing->out, "%.10g", number >= GB ? number / GB : number);
        fputc(rest ? '|' : ';', listing->out);
    }
    return 0;
}

/* Of job 1, whose world is the first. */
static const char *ask(struct store *store, struct caller caller, const char *query,
                       const char *fields, int kind)
{
    static char text[1024];
    struct listing listing = { fmemopen(text, sizeof text, "w"), fields };
    json_t *parameters = json_pack("{s{s[{si}]} ss si ss ss}", "select", "jobs", "id", 1, "worlds",
                                   "1,", "kind", kind, "first_day", "2000", "head_end", "2100");
    struct error err = { "" };

    text[0] = '\0';
    store_query(store, &(struct query){ query, parameters, print_fields, &listing }, &caller, &err);
    fclose(listing.out);
    json_decref(parameters);
    assert_string_equal(err.text, "");
    return text;
}

static const struct caller ADMIN = { .sees_all = true }, USER = { .uid = ALICE },
                           TOLD_USER = { .uid = ALICE, .sees_sums = true };

#define SITE(store) ask(store, ADMIN, "site_switches", "Switch,OutBytes,InBytes,estimated", 0)
#define NEIGHBOURS(store, caller)                                                                  \
    ask(store, caller, "neighbours/steps", "OtherJobID,Switch,Overlap,BytesDuring,estimated", 0)
#define HEAVY(store, caller) ask(store, caller, "neighbours/heavy", "switch,bytes,other", 0)

static void bytes_cross_each_uplink_between_their_two_ends(void **state)
{
    for (int spans_steps = 0; spans_steps < 2; spans_steps++) {
        struct store *store = open_empty_store();
        load(store, (struct job){ 1,
                                  ALICE,
                                  0,
                                  10,
                                  { "p.a", "p.b", "q.c", "p.a" },
                                  { { 32, 1, 2, 4 }, { 0, 0, 8 } },
                                  .fetched_by_0_from_1 = 16,
                                  .step_for_each_node = spans_steps });
        assert_string_equal(ask(store, ADMIN, "peers_by_switch", "Src,Dst,Bytes", PEER_P2P),
                            "a|a|4;a|b|1;a|c|2;b|c|8;");
        assert_string_equal(ask(store, ADMIN, "peers_by_switch", "Src,Dst,Bytes", PEER_RMA_PUT),
                            "b|a|16;");
        assert_string_equal(SITE(store), "b|24|1|0;p|10|0|0;a|3|16|0;c|0|10|0;q|0|10|0;");
        store_close(store);
    }
}

/* Of the 12 ordered pairs of nodes, 3 lead out of either switch. */
static void collectives_are_spread_evenly_and_marked(void **state)
{
    struct store *store = open_empty_store();

    load(store, (struct job){ 1, ALICE, 0, 10, { "p.a", "p.b", "p.b", "p.b" }, .collective = 3 });
    assert_string_equal(SITE(store), "a|3|3|1;b|3|3|1;p|0|0|0;");
    store_close(store);
}

/* A quarter leads out of either switch: of 8 GB on the wire, or else of the collectives' 12 GB. */
static void wire_bytes_stand_for_collectives_only_if_every_rank_was_sampled(void **state)
{
    for (int all = 0; all < 2; all++) {
        struct store *store = open_empty_store();
        load(store, (struct job){ 1,
                                  ALICE,
                                  0,
                                  10,
                                  { "p.a", "p.b", "p.b", "p.b" },
                                  .collective = 3,
                                  .on_wire = { 2, 2, 2, all ? 2 : 0 } });
        assert_string_equal(SITE(store),
                            all ? "a|2|2|1;b|2|2|1;p|0|0|0;" : "a|3|3|1;b|3|3|1;p|0|0|0;");
        store_close(store);
    }
}

static void a_node_without_a_switch_is_unknown(void **state)
{
    struct store *store = open_empty_store();

    load(store, (struct job){ 1, ALICE, 0, 10, { "", "p.a", "p.b" }, { { 0, 1 }, { 2, 0, 4 } } });
    assert_string_equal(ask(store, ADMIN, "peers_by_switch", "Src,Dst,Bytes", PEER_P2P),
                        "|a|1;a||2;a|b|4;");
    assert_string_equal(SITE(store), "");
    store_close(store);
}

static const struct job victim = { 1, ALICE, 100000, 100, { "p.a", "p.b" }, { { 0, 30 } } };

static void a_neighbour_shares_both_an_uplink_and_a_time(void **state)
{
    struct store *store = open_empty_store();

    load(store, victim);
    load(store, (struct job){ 2, BOB, 99950, 100, { "p.b", "p.c" }, { { 0, 6 }, { 2 } } });
    load(store, (struct job){ 3, BOB, 100010, 5, { "p.c", "p.a" }, { { 0, 3 } } });
    load(store, (struct job){ 4, BOB, 0, 200000, { "p.a", "p.c" }, { { 0, 4000 } } });
    /* Before, after, elsewhere, under one switch, and with all of its traffic under each. */
    load(store, (struct job){ 5, BOB, 99900, 100, { "p.a", "p.b" }, { { 0, 99 } } });
    load(store, (struct job){ 6, BOB, 100100, 100, { "p.a", "p.b" }, { { 0, 99 } } });
    load(store, (struct job){ 7, BOB, 100000, 100, { "p.c", "p.d" }, { { 0, 99 } } });
    load(store, (struct job){ 8, BOB, 100000, 100, { "p.a", "p.a" }, { { 0, 99 } } });
    load(store, (struct job){ 9, BOB, 100000, 100, { "p.a", "p.a", "p.b" }, { { 0, 99 } } });
    assert_string_equal(NEIGHBOURS(store, ADMIN), "2.0|b|50|4|1;3.0|a|5|3|0;4.0|a|100|2|1;");
    assert_string_equal(NEIGHBOURS(store, USER), "");
    assert_string_equal(NEIGHBOURS(store, TOLD_USER), "others|a||5|1;others|b||4|1;");
    assert_string_equal(HEAVY(store, ADMIN), "");
    store_close(store);
}

static void neighbours_are_heavy_together_from_a_third_of_the_jobs_own_bytes(void **state)
{
    struct store *store = open_empty_store();

    load(store, victim);
    load(store, (struct job){ 2, BOB, 100000, 100, { "p.b", "p.c" }, { { 0, 9 } } });
    assert_string_equal(HEAVY(store, ADMIN), "");
    load(store, (struct job){ 3, ALICE, 100000, 100, { "p.b", "p.d" }, { { 0, 2 } } });
    assert_string_equal(HEAVY(store, ADMIN), "b|11|2.0;");
    assert_string_equal(HEAVY(store, USER), "");
    assert_string_equal(HEAVY(store, TOLD_USER), "b|11|;");
    assert_string_equal(HEAVY(store, ((struct caller){ .uid = BOB, .sees_sums = true })), "");
    store_close(store);
}

static void an_uplink_that_a_job_hardly_uses_has_no_heavy_neighbour(void **state)
{
    struct store *store = open_empty_store();

    load(store, (struct job){ 1, ALICE, 0, 100, { "p.a", "p.a", "p.b" }, { { 0, 90, 1 } } });
    load(store, (struct job){ 2, BOB, 0, 100, { "p.a", "p.b" }, { { 0, 500 } } });
    assert_string_equal(NEIGHBOURS(store, ADMIN), "2.0|a|100|500|0;2.0|b|100|500|0;");
    assert_string_equal(HEAVY(store, ADMIN), "");
    store_close(store);
}

static int add_steps(unsigned event, void *count, void *statement, void *time)
{
    *(long *)count += sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, true);
    return 0;
}

static long work_with_history(uint32_t jobs)
{
    struct store *store = open_empty_store();
    long count = 0;

    load(store, victim);
    load(store, (struct job){ 2, BOB, 100000, 100, { "p.a", "p.b" }, { { 0, 30 } } });
    for (uint32_t i = 0; i < jobs; i++)
        load(
            store,
            (struct job){
                3 + i, BOB, 100 * i + i % 2 * 200000, 1 + i % 99, { "p.a", "p.b" }, { { 0, 1 } } });
    sqlite3_trace_v2(store_handle(store), SQLITE_TRACE_PROFILE, add_steps, &count);
    assert_string_equal(NEIGHBOURS(store, ADMIN), "2.0|a|100|30|0;2.0|b|100|30|0;");
    assert_string_equal(HEAVY(store, ADMIN), "a|30|2.0;b|30|2.0;");
    store_close(store);
    return count;
}

static void the_search_does_not_grow_with_the_history(void **state)
{
    assert_in_range(work_with_history(200), 1, work_with_history(20) * 11 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bytes_cross_each_uplink_between_their_two_ends),
        cmocka_unit_test(collectives_are_spread_evenly_and_marked),
        cmocka_unit_test(a_node_without_a_switch_is_unknown),
        cmocka_unit_test(a_neighbour_shares_both_an_uplink_and_a_time),
        cmocka_unit_test(neighbours_are_heavy_together_from_a_third_of_the_jobs_own_bytes),
        cmocka_unit_test(an_uplink_that_a_job_hardly_uses_has_no_heavy_neighbour),
        cmocka_unit_test(the_search_does_not_grow_with_the_history),
        cmocka_unit_test(wire_bytes_stand_for_collectives_only_if_every_rank_was_sampled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
