/* The finding "deadlock" and the fields of ranks, from made-up calls on each side of each rule. */
#include <stdio.h>

#include "common/clock.h"
#include "common/operations.h"
#include "report/diagnosis/finding.h"
#include "report/hangs/fields.h"
#include "report/hangs/graph.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/unit.h"

enum { START = 1700000000, RANKS_PER_NODE = 100, COMM = 1, SMALL = 1024, LONG_SECONDS = 60 };
enum { RUN_SECONDS = 1000 };

/* A rank whose op is OP_NONE computes. Each wait's op and communicator are filled in. */
struct place {
    uint32_t op;
    struct wait_record waits[3];
    double stuck, usual; /* stuck is LONG_SECONDS if 0 */
    uint64_t died_early; /* by so many seconds */
    uint64_t barriers;   /* that it has entered */
    bool has_free_thread, left_no_record;
};

/* clang-format off */
#define FROM(rank, number) { WAIT_RECEIVE, .peer = (rank), .tag = (number) }
#define TO(rank, number, bytes) { WAIT_SEND, .peer = (rank), .tag = (number), .most_bytes = (bytes) }
#define POSTED_FROM(rank, number) { WAIT_POSTED_RECEIVE, .peer = (rank), .tag = (number) }
#define POSTED_TO(rank, number, bytes) { WAIT_POSTED_SEND, .peer = (rank), .tag = (number), .most_bytes = (bytes) }
#define MEETING(number) { WAIT_COLLECTIVE, .peer = WILDCARD, .tag = WILDCARD, .ordinal = (number) }
#define BARRIER(number) { OP_Barrier, { MEETING(number) }, .barriers = (number) }
#define FINALIZE { OP_Finalize, { MEETING(1) } }
#define COMPUTES { OP_NONE }
/* clang-format on */
#define PLACES(...)                                                                                \
    (const struct place[]){ __VA_ARGS__ },                                                         \
        sizeof((const struct place[]){ __VA_ARGS__ }) / sizeof(struct place)

static void add_rank(struct bundle *bundle, const struct place *place, uint32_t index, size_t size)
{
    struct arena *arena = &bundle->arena;
    struct rank_record *rank = LIST_ADD(arena, &bundle->ranks);

    *rank = (struct rank_record){
        .world = 1,
        .world_size = (uint32_t)size,
        .rank = index,
        .state = place->op ? RANK_IN_CALL : RANK_OUTSIDE,
        .last_op = place->op,
        .start_ns = bundle->step.start_ns,
        .wall_ns = (RUN_SECONDS - place->died_early) * NS_PER_SECOND,
        .stuck = { .has_free_thread = place->has_free_thread, .knows_entered = true },
    };
    struct comm_record *comm = LIST_ADD(arena, &rank->comms);
    *comm = (struct comm_record){ .id = COMM, .name = "ring", .size = (uint32_t)size };
    LIST_ADD(arena, &comm->ops)->op = OP_Recv;
    *LIST_ADD(arena, &rank->stuck.entered) =
        (struct entered_count){ COMM, OP_Barrier, place->barriers };
    if (!place->op)
        return;

    const uint64_t comm_id = place->op == OP_Finalize ? WHOLE_WORLD_ID : COMM;
    struct stuck_call *call = LIST_ADD(arena, &rank->stuck.calls);
    *call = (struct stuck_call){ place->op, comm_id,
                                 (uint64_t)(1e9 * (place->stuck > 0 ? place->stuck : LONG_SECONDS)),
                                 (uint64_t)(1e9 * place->usual) };
    for (size_t i = 0; i < LENGTH(place->waits) && (i == 0 || place->waits[i].kind); i++) {
        struct wait_record *wait = LIST_ADD(arena, &call->waits);
        *wait = place->waits[i];
        wait->op = place->op;
        wait->comm = comm_id;
    }
}

static struct call open_job(const struct place *places, size_t size)
{
    struct call call = { .parameters = json_object(), .source.store = open_empty_store() };

    for (uint32_t first = 0; first < size; first += RANKS_PER_NODE) {
        struct bundle bundle;
        bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
        bundle.cluster = "test";
        bundle.job_id = 1;
        bundle.step.node = arena_printf(&bundle.arena, "n%u", first);
        bundle.step.start_ns = (uint64_t)START * NS_PER_SECOND;
        for (uint32_t rank = first; rank < size && rank < first + RANKS_PER_NODE; rank++)
            if (!places[rank].left_no_record)
                add_rank(&bundle, &places[rank], rank, size);
        bundle_finish(&bundle);
        must_load(call.source.store, &bundle);
    }
    assert_int_equal(overview_load(&call), 0);
    return call;
}

static void close_job(struct call *call)
{
    source_close(&call->source);
    json_decref(call->parameters);
    arena_free(&call->arena);
}

/* The evidence begins so; NULL stands for no deadlock. */
static void expect(const char *evidence, const struct place *places, size_t size)
{
    struct call call = open_job(places, size);
    struct findings findings = { 0 };

    assert_int_equal(find_deadlock(&call, &findings), 0);
    assert_int_equal(findings.count, evidence != NULL);
    EACH (finding, findings)
        assert_string_equal(arena_text(&call.arena, finding->evidence, strlen(evidence)), evidence);
    close_job(&call);
}

static void a_cycle_needs_two_seconds_and_ten_times_the_usual(void **state)
{
    expect("The cycle: 0 -> 1 -> 0. 2 of 2 ranks are stuck, for 2.00s or more.\n"
           "Rank 0 waits for rank 1 to send, tag 7, in MPI_Recv on ring\n"
           "Rank 1 waits for rank 0 to send, tag 8, in MPI_Recv on ring",
           PLACES({ OP_Recv, { FROM(1, 7) } }, { OP_Recv, { FROM(0, 8) }, 2, 0.19 }));
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 7) } }, { OP_Recv, { FROM(0, 8) }, 1.9 }));
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 7) } }, { OP_Recv, { FROM(0, 8) }, 60, 7 }));
    expect("The cycle: 0 -> 0. 1 of 2", PLACES({ OP_Recv, { FROM(0, 7) } }, COMPUTES));
}

static void whoever_may_still_act_ends_the_suspicion(void **state)
{
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 0) } }, { OP_Recv, { FROM(2, 0) } }, COMPUTES));
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 0) } }, { .left_no_record = true }));
    expect(NULL,
           PLACES({ OP_Recv, { FROM(1, 0) } }, { OP_Recv, { FROM(0, 0) }, .died_early = 61 }));
    expect("The cycle",
           PLACES({ OP_Recv, { FROM(1, 0) } }, { OP_Recv, { FROM(0, 0) }, .died_early = 30 }));
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 0) } },
                        { OP_Recv, { FROM(0, 0) }, .has_free_thread = true }));
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 0) } },
                        { OP_File_write, { { WAIT_UNKNOWN, .peer = WILDCARD } } }));
    expect(NULL, PLACES({ OP_Waitany, { FROM(1, 0), FROM(2, 0) } }, { OP_Recv, { FROM(0, 0) } },
                        COMPUTES));
}

static void a_receive_from_anyone_is_stuck_only_if_all_are(void **state)
{
    expect(
        "The cycle: 0 -> 1 -> 0. 3 of 3 ranks are stuck, for 60.0s or more.\n"
        "Rank 0 waits for any rank to send, tag any, in MPI_Recv on ring",
        PLACES({ OP_Recv, { FROM(WILDCARD, WILDCARD) } }, { OP_Recv, { FROM(0, 0) } }, FINALIZE));
    expect(NULL, PLACES({ OP_Recv, { FROM(WILDCARD, 0) } }, { OP_Recv, { FROM(0, 0) } }, COMPUTES));
    expect(NULL, PLACES({ OP_Recv, { FROM(WILDCARD, 0) } }, { OP_Recv, { FROM(0, 0) } },
                        { .left_no_record = true }));
}

static void a_message_that_both_ends_wait_on_is_no_cycle(void **state)
{
    expect(NULL, PLACES({ OP_Send, { TO(1, 7, UNKNOWN) } }, { OP_Recv, { FROM(0, 7) } }));
    expect(NULL, PLACES({ OP_Send, { TO(1, 7, SMALL) } }, { OP_Recv, { FROM(WILDCARD, 7) } }));
    expect("The cycle: 0 -> 1 -> 0",
           PLACES({ OP_Send, { TO(1, 7, UNKNOWN) } }, { OP_Recv, { FROM(0, 8) } }));
    /* The message from 0 to 1 is long done if it is small, and may be all that is left if not. */
    expect("The cycle: 0 -> 1 -> 0", PLACES({ OP_Waitall, { TO(1, 7, SMALL), FROM(1, 7) } },
                                            { OP_Waitall, { FROM(0, 7), TO(0, 8, SMALL) } }));
    expect(NULL, PLACES({ OP_Waitall, { TO(1, 7, 1 << 30), FROM(1, 7) } },
                        { OP_Waitall, { FROM(0, 7), TO(0, 8, SMALL) } }));
}

/* Rank 0's send and rank 2's message may be long done, and then rank 1 is only waiting for 3. */
static void a_match_with_a_finished_request_makes_no_cycle(void **state)
{
    expect(NULL, PLACES({ OP_Waitall, { TO(1, 5, SMALL), FROM(3, 0) } },
                        { OP_Waitall, { FROM(0, 5), FROM(2, 0) } }, { OP_Recv, { FROM(1, 0) } },
                        COMPUTES));
}

static void a_large_message_moves_while_its_rank_waits_for_another(void **state)
{
    expect(NULL, PLACES({ OP_Recv, { FROM(1, 7), POSTED_TO(1, 7, 1 << 30) } },
                        { OP_Recv, { FROM(0, 7), POSTED_TO(0, 7, 1 << 30) } }));
    expect(NULL, PLACES({ OP_Send, { TO(1, 7, UNKNOWN), POSTED_FROM(WILDCARD, 7) } },
                        { OP_Send, { TO(0, 7, UNKNOWN), POSTED_FROM(0, 7) } }));
    expect("The cycle: 0 -> 1 -> 0. 2 of 2 ranks are stuck, for 60.0s or more.\n"
           "Rank 0 waits for rank 1 to send, tag 7, in MPI_Recv on ring\n",
           PLACES({ OP_Recv, { FROM(1, 7), POSTED_TO(1, 7, SMALL) } },
                  { OP_Recv, { FROM(0, 7), POSTED_TO(0, 8, 1 << 30) } }));
    expect("The cycle", PLACES({ OP_Send, { TO(1, 7, UNKNOWN), POSTED_FROM(1, 8) } },
                               { OP_Send, { TO(0, 7, UNKNOWN), POSTED_FROM(0, 8) } }));
}

static void one_of_several_waits_is_not_given_as_certain(void **state)
{
    expect("The cycle: 0 -> 1 -> 0. 3 of 3 ranks are stuck, for 60.0s or more.\n"
           "Rank 0 waits for rank 1 to send, tag 1, in MPI_Waitall on ring; or for another of",
           PLACES({ OP_Waitall, { FROM(1, 1), FROM(2, 2) } }, BARRIER(1), BARRIER(1)));
}

static void a_collective_waits_for_those_that_have_not_come(void **state)
{
    expect("The cycle: 0 -> 2 -> 0. 3 of 4 ranks are stuck, for 60.0s or more.\n"
           "Rank 0 waits for ranks 2-3 in MPI_Barrier on ring\n"
           "Rank 2 waits for rank 0 to send, tag 1, in MPI_Recv on ring\n"
           "Rank 1 waits for ranks 2-3 in MPI_Barrier on ring",
           PLACES(BARRIER(5), BARRIER(5), { OP_Recv, { FROM(0, 1) }, .barriers = 4 }, COMPUTES));
    expect("The cycle: 0 -> 1 -> 0", PLACES(BARRIER(1), FINALIZE));
    expect(NULL, PLACES(BARRIER(1), BARRIER(1)));
    expect(NULL, PLACES(BARRIER(1), BARRIER(1), COMPUTES));
    expect(NULL, PLACES(FINALIZE, FINALIZE, COMPUTES));
}

static void ten_thousand_ranks_take_three_lines(void **state)
{
    enum { SIZE = 10000, RING = 6000 };
    struct place *places = test_calloc(SIZE, sizeof *places);

    for (uint32_t rank = 0; rank < SIZE; rank++)
        places[rank] = (struct place){ OP_Ssend, { TO((rank + 1) % SIZE, 3, SMALL) } };
    expect(
        "The cycle: 0 -> 1 -> 2 -> ... -> 9997 -> 9998 -> 9999 -> 0. 10000 of 10000 ranks are "
        "stuck, for 60.0s or more.\n"
        "10000 ranks, 0-9999, wait for their own rank + 1 to receive, tag 3, in MPI_Ssend on ring",
        places, SIZE);
    places[RING - 1].waits[0].peer = 0;
    for (uint32_t rank = RING; rank < SIZE; rank++)
        places[rank] = (struct place)BARRIER(1);
    expect("The cycle: 0 -> 1 -> 2 -> ... -> 5997 -> 5998 -> 5999 -> 0. 10000 of 10000 ranks are "
           "stuck, for 60.0s or more.\n"
           "6000 ranks, 0-5999, wait for ranks 0-5999 to receive, tag 3, in MPI_Ssend on ring\n"
           "4000 ranks, 6000-9999, wait for ranks 0-5999 in MPI_Barrier on ring",
           places, SIZE);
    test_free(places);
}

static int add_line(void *text, const struct row *row)
{
    const char *peers = row_text(row, "WaitsFor"), *tags = row_text(row, "LastTag");

    fprintf(text, "%g %s %s; ", row_number(row, "StuckFor"), peers ? peers : "-",
            tags ? tags : "-");
    return 0;
}

static void ranks_lists_peers_and_tags(void **state)
{
    struct call call =
        open_job(PLACES({ OP_Waitall, { FROM(3, 9), TO(1, 2, SMALL) }, 0.5 },
                        { OP_Recv, { FROM(WILDCARD, WILDCARD) } }, BARRIER(1), FINALIZE, COMPUTES));
    struct held_worlds worlds = { 0 };
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");

    assert_int_equal(held_load(&call, 0, &worlds), 0);
    assert_int_equal(held_query_ranks(&call, &worlds, add_line, out), 0);
    fclose(out);
    assert_string_equal(text, "0.5 1,3 2,9; 60 any any; 60 0-1,3-4 -; 60 0-2,4 -; nan - -; ");
    close_job(&call);
}

enum { WAITERS = 8 };

/* The definition itself: free whoever has what it needs, until nothing changes. */
static unsigned settle_slowly(const enum waiter_needs *needs, const unsigned *awaits)
{
    unsigned freed = 0;

    for (int round = 0; round < WAITERS; round++)
        for (int i = 0; i < WAITERS; i++)
            if (needs[i] == NEEDS_NOTHING || !(awaits[i] & ~freed) ||
                (needs[i] == NEEDS_ONE && awaits[i] & freed))
                freed |= 1u << i;
    return freed;
}

static void any_graph_settles_as_by_the_definition(void **state)
{
    uint64_t seed = 1;

    for (int trial = 0; trial < 2000; trial++) {
        struct arena arena = { 0 };
        struct wait_graph graph = { .arena = &arena };
        enum waiter_needs needs[WAITERS];
        unsigned awaits[WAITERS] = { 0 };

        for (size_t i = 0; i < WAITERS; i++) {
            needs[i] = random_below(&seed, 8) ? NEEDS_ONE + random_below(&seed, 2) : NEEDS_NOTHING;
            wait_graph_add(&graph, needs[i]);
        }
        for (int link = 0; link < 3 * WAITERS; link++) {
            const size_t from = random_below(&seed, WAITERS), to = random_below(&seed, WAITERS);
            wait_graph_link(&graph, from, to);
            awaits[from] |= 1u << to;
        }
        wait_graph_settle(&graph);
        for (size_t i = 0; i < WAITERS; i++)
            assert_int_equal(!graph.waiters.items[i].blocked,
                             settle_slowly(needs, awaits) >> i & 1);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cycle_needs_two_seconds_and_ten_times_the_usual),
        cmocka_unit_test(whoever_may_still_act_ends_the_suspicion),
        cmocka_unit_test(a_receive_from_anyone_is_stuck_only_if_all_are),
        cmocka_unit_test(a_message_that_both_ends_wait_on_is_no_cycle),
        cmocka_unit_test(a_match_with_a_finished_request_makes_no_cycle),
        cmocka_unit_test(a_large_message_moves_while_its_rank_waits_for_another),
        cmocka_unit_test(one_of_several_waits_is_not_given_as_certain),
        cmocka_unit_test(a_collective_waits_for_those_that_have_not_come),
        cmocka_unit_test(ten_thousand_ranks_take_three_lines),
        cmocka_unit_test(ranks_lists_peers_and_tags),
        cmocka_unit_test(any_graph_settles_as_by_the_definition),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
