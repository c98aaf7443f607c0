/* What the source leaves out of a report must change nothing that the user sees. */

#include "report/call/rows.h"
#include "store/cut.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { MOST_ROWS = 600, NODES = 5, PER_NODE = 60, RANKS = NODES * PER_NODE };

static struct arena arena;

static int keep(void *rows, const struct row *row)
{
    rows_add(&arena, rows, row);
    return 0;
}

static int64_t integer(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_INTEGER ? value->integer : -1;
}

/* The rows that come before this one, by falling weight and then by arrival. */
static int64_t place_of(const int64_t *weights, int64_t count, int64_t row)
{
    int64_t place = 0;

    for (int64_t other = 0; other < count; other++)
        place += weights[other] > weights[row] || (weights[other] == weights[row] && other < row);
    return place;
}

static void two_cuts_in_a_row_keep_the_top_rows_and_sum_the_rest(void **state)
{
    static const char *const names[] = { "Id", "Weight", "mark" };
    uint64_t seed = 1;

    for (int round = 0; round < 200; round++, arena_free(&arena)) {
        const int64_t count = (int64_t)random_below(&seed, MOST_ROWS), marked = round;
        const struct cut_plan plan = { 1 + round % 30, "Absent,-Weight", "Weight", "mark" };
        struct rows got = { 0 };
        struct cut last = { plan, &arena, keep, &got }, first = { plan, &arena, cut_add, &last };
        int64_t weights[MOST_ROWS], rest = 0, rest_weight = 0, rest_mark = 0;

        for (int64_t i = 0; i < count; i++) {
            weights[i] = (int64_t)random_below(&seed, 50);
            const struct value values[] = { { VALUE_INTEGER, .integer = i },
                                            { VALUE_INTEGER, .integer = weights[i] },
                                            { VALUE_INTEGER, .integer = i == marked } };
            cut_add(&first, &(struct row){ LENGTH(names), names, values });
            if (random_below(&seed, 200) == 0)
                cut_flush(&first);
        }
        cut_flush(&first);
        cut_flush(&last);

        const struct row *row = got.items;
        for (int64_t i = 0; i < count; i++) {
            if (place_of(weights, count, i) < plan.rows) {
                assert_int_equal(integer(row++, "Id"), i);
                continue;
            }
            rest++;
            rest_weight += weights[i];
            rest_mark |= i == marked;
        }
        assert_int_equal(got.count, count - rest + (rest > 0));
        if (rest) {
            assert_int_equal(integer(row, CUT_REST), rest);
            assert_int_equal(integer(row, "Weight"), rest_weight);
            assert_int_equal(integer(row, "mark"), rest_mark);
        }
    }
}

static int count_row(void *count, const struct row *row)
{
    ++*(size_t *)count;
    return 0;
}

static void a_cut_of_countless_rows_holds_little(void **state)
{
    static const char *const names[] = { "Text" };
    const size_t megabyte = 1 << 20;
    const struct value value =
        text_value(memset(arena_alloc(&arena, megabyte, 1), 'x', megabyte - 1));
    size_t count = 0;
    struct cut cut = { { INT64_MAX }, &arena, count_row, &count };

    for (size_t added = 1; added <= 40; added++) {
        cut_add(&cut, &(struct row){ 1, names, &value });
        assert_true(added - count < 16);
    }
    cut_flush(&cut);
    assert_int_equal(count, 40);
    arena_free(&arena);
}

static const struct synthetic DENSE = { 1,          .nodes = NODES, .ranks_per_node = PER_NODE,
                                        .start = 9, .dense = true,  .uneven = true };

/* Deals the ranks out to the nodes in turn, and splits each one's peers over two communicators. */
static void deal_out(struct bundle *bundle, uint32_t node)
{
    struct bundle blocks[NODES];

    synthetic_node(&DENSE, node, bundle);
    for (uint32_t i = 0; i < NODES; i++)
        synthetic_node(&DENSE, i, &blocks[i]);
    for (uint32_t seat = 0, rank = node; seat < PER_NODE; seat++, rank += NODES) {
        struct rank_record *record = &bundle->ranks.items[seat];
        struct comm_record *world = record->comms.items, *halo = &record->comms.items[2];
        record->rank = rank;
        halo->peers.count = 0;
        EACH (peer, blocks[rank / PER_NODE].ranks.items[rank % PER_NODE].comms.items[2].peers) {
            *LIST_ADD(&bundle->arena, &world->peers) =
                (struct peer_record){ peer->rank, PEER_P2P, 1, 5 };
            *LIST_ADD(&bundle->arena, &halo->peers) =
                (struct peer_record){ peer->rank, PEER_P2P, peer->messages - 1, peer->bytes - 5 };
        }
    }
    for (uint32_t i = 0; i < NODES; i++)
        bundle_free(&blocks[i]);
}

/* The last node is loaded first. */
static struct store *store_of_dense_job(bool is_cyclic)
{
    struct store *store = open_empty_store();
    struct bundle bundle;

    for (uint32_t node = NODES; node-- > 0;) {
        if (is_cyclic)
            deal_out(&bundle, node);
        else
            synthetic_node(&DENSE, node, &bundle);
        must_load(store, &bundle);
    }
    return store;
}

static struct rows ask(struct store *store, const char *name, const char *json)
{
    json_t *parameters = json_loads(json, 0, NULL);
    struct error err = { "" };
    struct rows rows = { 0 };

    store_query(store, &(struct query){ name, parameters, keep, &rows }, &(struct caller){ 0 },
                &err);
    assert_string_equal(err.text, "");
    json_decref(parameters);
    return rows;
}

static int64_t bytes_of(int64_t from, int64_t to)
{
    return from == to ? 0
                      : (int64_t)synthetic_message_bytes(&DENSE, (uint32_t)from, (uint32_t)to) *
                            SYNTHETIC_ROUNDS;
}

static void expect_all_pairs(struct store *store)
{
    const struct rows pairs = ask(store, "peers", "{\"kind\": 0}");
    const struct row *row = pairs.items;

    assert_int_equal(pairs.count, RANKS * (RANKS - 1));
    for (int64_t from = 0; from < RANKS; from++)
        for (int64_t to = 0; to < RANKS; to++) {
            if (from == to)
                continue;
            assert_int_equal(integer(row, "Src") * RANKS + integer(row, "Dst"), from * RANKS + to);
            assert_int_equal(integer(row++, "Bytes"), bytes_of(from, to));
        }
}

static void expect_heaviest_pair(struct store *store)
{
    const struct rows top = ask(store, "peers",
                                "{\"kind\": 0, \"cut_rows\": 1, \"cut_by\": \"-Bytes\","
                                " \"cut_sums\": \"Bytes\"}");
    int64_t rest_bytes = -bytes_of(RANKS / 3, 2 * RANKS / 3);

    for (int64_t pair = 0; pair < (int64_t)RANKS * RANKS; pair++)
        rest_bytes += bytes_of(pair / RANKS, pair % RANKS);
    assert_int_equal(top.count, 2);
    assert_int_equal(integer(top.items, "Src"), RANKS / 3);
    assert_int_equal(integer(top.items, "Dst"), 2 * RANKS / 3);
    assert_int_equal(integer(&top.items[1], CUT_REST), RANKS * (RANKS - 1) - 1);
    assert_int_equal(integer(&top.items[1], "Bytes"), rest_bytes);
}

static void expect_heaviest_peers(struct store *store)
{
    enum { MOST = 7 };
    const struct rows flows = ask(store, "placement_flows", "{\"world\": 1, \"most_peers\": 7}");
    int64_t weights[RANKS], unseen = 0;

    assert_int_equal(flows.count, RANKS * (MOST + 1));
    EACH (flow, flows) {
        const bool is_first = (flow - flows.items) % (MOST + 1) == 0;
        for (int64_t to = 0; is_first && to < RANKS; to++)
            unseen += weights[to] = bytes_of(integer(flow, "rank"), to);
        unseen -= integer(flow, "bytes");
        if (integer(flow, "left_out") < 0) {
            assert_in_range(place_of(weights, RANKS, integer(flow, "peer")), 0, MOST - 1);
        } else {
            assert_int_equal(integer(flow, "left_out"), RANKS - 1 - MOST);
            assert_int_equal(unseen, 0);
        }
    }
}

static void pairs_are_exact_and_in_order_however_ranks_are_placed(void **state)
{
    for (int is_cyclic = 0; is_cyclic < 2; is_cyclic++, arena_free(&arena)) {
        struct store *store = store_of_dense_job(is_cyclic);
        expect_all_pairs(store);
        expect_heaviest_pair(store);
        expect_heaviest_peers(store);
        assert_int_equal(ask(store, "peers", "{\"kind\": 0, \"rank\": 7}").count, 2 * (RANKS - 1));
        assert_int_equal(ask(store, "peers", "{\"kind\": 0, \"world\": 2}").count, 0);
        assert_int_equal(ask(store, "peers", "{\"kind\": 0, \"comm\": \"row\"}").count, 0);
        store_close(store);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_cuts_in_a_row_keep_the_top_rows_and_sum_the_rest),
        cmocka_unit_test(a_cut_of_countless_rows_holds_little),
        cmocka_unit_test(pairs_are_exact_and_in_order_however_ranks_are_placed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
