/* What the charts and the page are drawn from, against sums taken as the bundles are made. */
#include <math.h>

#include "common/clock.h"
#include "report/charts/matrix.h"
#include "report/page/document.h"
#include "report/page/parts.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

struct sent {
    uint32_t from, to;
    enum traffic traffic;
    uint64_t bytes;
};

static struct call call;
static LIST(struct sent) sent;

static int open_call(void **state)
{
    call = (struct call){ .options = json_object(), .parameters = json_object() };
    call.source.store = open_empty_store();
    memset(&sent, 0, sizeof sent);
    return 0;
}

static int close_call(void **state)
{
    source_close(&call.source);
    json_decref(call.options);
    json_decref(call.parameters);
    arena_free(&call.arena);
    return 0;
}

static void add_random_peer(struct bundle *bundle, struct rank_record *rank, uint64_t *random)
{
    static const enum traffic traffic_of[] = { TRAFFIC_P2P, TRAFFIC_RMA, TRAFFIC_RMA,
                                               TRAFFIC_INTERNAL, TRAFFIC_COLL };
    struct peer_record peer = { .messages = 1 };

    peer.kind = (uint32_t)random_below(random, PEER_KINDS);
    peer.rank = (uint32_t)random_below(random, rank->world_size);
    peer.bytes = random_below(random, UINT64_C(1) << 32);
    if (peer.kind == PEER_P2P && random_below(random, 50) == 0)
        peer.rank = PEER_OTHER;
    *LIST_ADD(&bundle->arena, &rank->comms.items[0].peers) = peer;
    bool fetched = peer.kind == PEER_RMA_GET;
    *LIST_ADD(&call.arena, &sent) =
        (struct sent){ fetched ? peer.rank : rank->rank, fetched ? rank->rank : peer.rank,
                       traffic_of[peer.kind], peer.bytes };
}

/* Ranks on the first node have first_peers random peers each, and the others have peers. */
static void load_job(uint32_t nodes, uint32_t ranks_per_node, unsigned first_peers, unsigned peers)
{
    struct synthetic job = { 1, .nodes = nodes, .ranks_per_node = ranks_per_node, .start = 1000 };
    uint64_t random = 1;

    for (uint32_t node = 0; node < nodes; node++) {
        struct bundle bundle;
        synthetic_node(&job, node, &bundle);
        EACH (rank, bundle.ranks) {
            EACH (comm, rank->comms)
                comm->peers.count = 0;
            for (unsigned left = node ? peers : first_peers; left > 0; left--)
                add_random_peer(&bundle, rank, &random);
        }
        must_load(call.source.store, &bundle);
    }
}

static int by_position(const void *left_item, const void *right_item)
{
    const struct matrix_cell *left = left_item, *right = right_item;

    return COMPARE((uint64_t)left->from << 32 | left->to, (uint64_t)right->from << 32 | right->to);
}

/* Takes all that was sent out of the matrix again, which must leave nothing. */
static void assert_matrix(struct matrix *matrix, enum traffic traffic, uint32_t ranks_per_index)
{
    uint32_t width = matrix->block * ranks_per_index;

    EACH (one, sent) {
        if (one->traffic != traffic)
            continue;
        if (one->to == PEER_OTHER) {
            matrix->unplaced_bytes -= (double)one->bytes;
            continue;
        }
        struct matrix_cell *cell =
            bsearch(&(struct matrix_cell){ .from = one->from / width, .to = one->to / width },
                    matrix->cells.items, matrix->cells.count, sizeof *cell, by_position);
        assert_non_null(cell);
        cell->bytes -= (double)one->bytes;
        cell->messages--;
    }
    EACH (cell, matrix->cells)
        assert_true(cell->bytes == 0 && cell->messages == 0);
    assert_true(matrix->unplaced_bytes == 0);
}

/* Returns the width of the point-to-point blocks, before they are made factor times as wide. */
static uint32_t assert_matrices(uint32_t ranks_per_node, bool by_node, uint32_t factor)
{
    struct world world;
    struct matrix matrices[TRAFFICS];

    assert_int_equal(world_enter_busiest(&call, &world), 0);
    assert_int_equal(matrices_load(&call, &world, by_node, matrices), 0);
    uint32_t block = matrices[TRAFFIC_P2P].block;
    for (enum traffic traffic = 0; traffic < TRAFFICS; traffic++) {
        matrix_coarsen(&matrices[traffic], factor);
        assert_matrix(&matrices[traffic], traffic, by_node ? ranks_per_node : 1);
    }
    return block;
}

static void a_small_dense_matrix_keeps_single_ranks_and_nodes(void **state)
{
    load_job(12, 3, 400, 400);
    assert_int_equal(assert_matrices(3, false, 1), 1);
    assert_int_equal(assert_matrices(3, true, 1), 1);
    assert_matrices(3, false, 7);
}

static void a_large_sparse_matrix_keeps_single_ranks(void **state)
{
    load_job(300, 10, 10, 10);
    assert_int_equal(assert_matrices(10, false, 1), 1);
    assert_int_equal(assert_matrices(10, true, 1), 2);
}

static void nodes_of_unequal_density_meet_at_the_widest_blocks(void **state)
{
    load_job(50, 21, 600, 5);
    assert_in_range(assert_matrices(21, false, 1), 2, 8);
}

static void the_page_of_10000_ranks_with_scattered_traffic_is_under_3_mb(void **state)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    json_t *job = json_object();

    load_job(250, 40, 24, 24);
    assert_int_equal(page_add_comms(&call, job), 0);
    assert_int_equal(page_add_worlds(&call, job), 0);
    document_write(out, job);
    fclose(out);
    assert_in_range(size, 500000, 3000000);
    free(text);
    json_decref(job);
}

/* One rank that lives, and sends a byte in each of 16 intervals, from first on. */
static void load_step(uint32_t step, uint32_t shift, uint64_t first)
{
    uint64_t interval = TIMELINE_BASE_NS << shift;
    struct bundle bundle;

    synthetic_node(&(struct synthetic){ 1, step, .nodes = 1, .ranks_per_node = 1, .start = 1000 },
                   0, &bundle);
    bundle.ranks.items[0].start_ns = first * interval;
    bundle.ranks.items[0].wall_ns = 16 * interval;
    bundle.timeline = (struct timeline){ .shift = shift, .first = first };
    for (int i = 0; i < 16; i++)
        *LIST_ADD(&bundle.arena, &bundle.timeline.points) =
            (struct timeline_point){ .p2p_bytes = 1, .rma_bytes = UNKNOWN, .mpi_ns = interval / 4 };
    must_load(call.source.store, &bundle);
}

/* As "position:bytes ...". */
static const char *timeline_in(int most_points, uint32_t expected_shift)
{
    double interval = (double)(TIMELINE_BASE_NS << expected_shift) / NS_PER_SECOND;
    struct rows points = { 0 };
    const char *text = "";

    json_object_set_new(call.parameters, "points", json_integer(most_points));
    assert_int_equal(call_fetch(&call, "timeline", &points), 0);
    EACH (point, points) {
        double position = row_number(point, "position");
        assert_true(fabs(row_number(point, "Interval") - interval) < 1e-9);
        assert_true(fabs(row_number(point, "Time") - position * interval) < 1e-9);
        assert_true(fabs(row_number(point, "MPIPct") - 25) < 1e-6);
        assert_true(isnan(row_number(point, "RMABytes")));
        text = arena_printf(&call.arena, "%s%.0f:%.0f ", text, position,
                            row_number(point, "P2PBytes"));
    }
    return text;
}

static void timelines_of_unequal_intervals_merge_with_their_gap(void **state)
{
    load_step(0, 0, 65536);
    load_step(1, 2, 65536 / 4 + 16);
    assert_string_equal(timeline_in(256, 2), "0:4 1:4 2:4 3:4 16:1 17:1 18:1 19:1 20:1 21:1 22:1 "
                                             "23:1 24:1 25:1 26:1 27:1 28:1 29:1 30:1 31:1 ");
    assert_string_equal(timeline_in(8, 4), "0:16 4:4 5:4 6:4 7:4 ");
    assert_string_equal(timeline_in(7, 5), "0:16 2:8 3:8 ");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_call, close_call)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_small_dense_matrix_keeps_single_ranks_and_nodes),
        TEST(a_large_sparse_matrix_keeps_single_ranks),
        TEST(nodes_of_unequal_density_meet_at_the_widest_blocks),
        TEST(the_page_of_10000_ranks_with_scattered_traffic_is_under_3_mb),
        TEST(timelines_of_unequal_intervals_merge_with_their_gap),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
