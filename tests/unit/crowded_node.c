/* Nodes whose dumps hold more than a bundle can: detail goes, and every rank and total stays. */
#include <inttypes.h>
#include <stdio.h>

#include "collector/dumps/dumps.h"
#include "collector/node/outbox.h"
#include "common/bundle/totals.h"
#include "tests/support/database.h"
#include "tests/support/made_dump.h"
#include "tests/support/made_job.h"
#include "tests/support/scratch.h"
#include "tests/support/unit.h"

/* The node has the world's first ranks. */
static void read_node(struct bundle *bundle, const struct scratch *scratch, struct made_dump made)
{
    char name[NAME_MAX];

    made.state = DUMP_FINALIZED;
    made.start_ns = MADE_START_NS;
    for (made.rank = 0; made.rank < made.local_size; made.rank++) {
        snprintf(name, sizeof name, "%u.mpi", made.rank);
        write_made_dump(scratch->fd, name, &made);
    }
    made_step(bundle, 7, 0, 0, 1, scratch->fd);
}

static uint64_t offnode_peers(const struct made_dump *made)
{
    uint64_t peers = 0;

    for (uint32_t rank = 0; rank < made->local_size; rank++)
        for (uint32_t i = 1; i <= made->peers; i++)
            peers += (rank + i) % made->world_size >= made->local_size;
    return peers;
}

/* Returns how many communicators the first rank has kept. */
static size_t assert_whole(struct bytes encoded, const struct made_dump *made, bool has_peers)
{
    const uint64_t rows = (uint64_t)made->local_size * made->comms;
    const uint64_t bytes_to_peer = (uint64_t)made->comms * made->messages * MADE_MESSAGE_BYTES;
    struct totals totals = { 0 };
    struct bundle bundle;
    struct error err;

    assert_int_equal(bundle_decode(&bundle, encoded, SECTION_ALL, &err), 0);
    assert_false(bundle.step.incomplete);
    assert_int_equal(bundle.ranks.count, made->local_size);
    assert_int_equal(bundle.step.detail_dropped, !has_peers);
    EACH (rank, bundle.ranks) {
        totals_add_rank(&totals, rank);
        assert_int_equal(rank->comms.count, bundle.ranks.items->comms.count);
        assert_int_equal(rank->comms.items->peers.count, has_peers ? made->peers : 0);
    }
    assert_int_equal(total(&totals, TOTAL_P2P_MSGS), rows * made->peers * made->messages);
    assert_int_equal(total(&totals, TOTAL_P2P_BYTES),
                     bytes_to_peer * made->peers * made->local_size);
    assert_int_equal(total(&totals, TOTAL_OFFNODE_BYTES), bytes_to_peer * offnode_peers(made));
    assert_int_equal(total(&totals, TOTAL_COLL_CALLS), rows);
    assert_int_equal(total(&totals, TOTAL_COLL_BYTES), rows * MADE_REDUCED_BYTES);
    const size_t comms = bundle.ranks.items->comms.count;
    bundle_free(&bundle);
    return comms;
}

static size_t collect(const struct scratch *scratch, struct made_dump made, bool has_peers)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error err;

    read_node(&bundle, scratch, made);
    assert_int_equal(dumps_encode(&bundle, &encoded, &err), 0);
    const size_t comms = assert_whole(encoded, &made, has_peers);
    bundle_free(&bundle);
    return comms;
}

static void ranks_48_with_1000_communicators_each_lose_nothing(void **state)
{
    const struct made_dump made = {
        .world_size = 96, .local_size = 48, .comms = 1000, .peers = 47, .messages = 3
    };

    assert_int_equal(collect(*state, made, true), 1000);
}

static void ranks_256_that_each_send_to_all_lose_nothing(void **state)
{
    const struct made_dump made = {
        .world_size = 10240, .local_size = 256, .comms = 1, .peers = 10239, .messages = 3
    };

    assert_int_equal(collect(*state, made, true), 1);
}

static void peers_go_first_and_off_node_bytes_stay(void **state)
{
    const struct made_dump made = {
        .world_size = 16384, .local_size = 256, .comms = 2, .peers = 16383, .messages = 3
    };

    assert_int_equal(collect(*state, made, false), 2);
}

static void communicators_go_next(void **state)
{
    const struct made_dump made = {
        .world_size = 512, .local_size = 256, .comms = 240, .peers = 255, .messages = 3
    };

    assert_in_range(collect(*state, made, false), 2, 239);
}

static void a_full_outbox_folds_communicators_before_it_drops_figures(void **state)
{
    const struct made_dump made = {
        .world_size = 8, .local_size = 4, .comms = 3000, .peers = 5, .messages = 3
    };
    struct bundle bundle;
    struct outbox outbox;
    struct bytes encoded;
    struct error err;

    read_node(&bundle, *state, made);
    assert_int_equal(dumps_encode(&bundle, &encoded, &err), 0);
    assert_int_equal(outbox_open(&outbox, scratch_path(*state, "outbox"), &err), 0);
    assert_int_equal(outbox_add(&outbox, encoded, &err), 0);
    assert_int_equal(outbox_trim(&outbox, OUTBOX_BLOCK_BYTES), 0);
    char *data = outbox_read(&outbox, outbox.entries.items, &encoded.size);
    encoded.data = data;
    assert_in_range(assert_whole(encoded, &made, false), 1, made.comms - 1);
    free(data);
    outbox_close(&outbox);
    bundle_free(&bundle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(ranks_48_with_1000_communicators_each_lose_nothing),
        scratch_test(ranks_256_that_each_send_to_all_lose_nothing),
        scratch_test(peers_go_first_and_off_node_bytes_stay),
        scratch_test(communicators_go_next),
        scratch_test(a_full_outbox_folds_communicators_before_it_drops_figures),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
