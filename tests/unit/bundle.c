#include <zstd.h>

#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

static const struct synthetic SMALL = { .job_id = 7, .nodes = 2, .ranks_per_node = 2, .start = 9 };

/* Empty if the bundle decodes. */
static struct error decoding_fault(const void *data, size_t size)
{
    struct error err = { "" };
    struct bundle bundle;

    bundle_decode(&bundle, (struct bytes){ data, size }, SECTION_ALL, &err);
    bundle_free(&bundle);
    return err;
}

static uint64_t any_count(uint64_t *random)
{
    return random_below(random, 8) ? random_next(random) >> (1 + random_below(random, 63))
                                   : UNKNOWN;
}

static void scramble(struct bundle *bundle, uint64_t random)
{
    EACH (rank, bundle->ranks) {
        EACH (comm, rank->comms) {
            EACH (op, comm->ops) {
                op->calls = any_count(&random);
                op->sent_bytes = any_count(&random);
                op->time_ns = any_count(&random);
                op->written_bytes = any_count(&random);
            }
            EACH (peer, comm->peers)
                peer->bytes = any_count(&random);
        }
    }
}

static void assert_same_comm(const struct comm_record *left, const struct comm_record *right)
{
    assert_int_equal(left->id, right->id);
    assert_string_equal(left->name, right->name);
    assert_int_equal(left->ops.count, right->ops.count);
    assert_int_equal(left->peers.count, right->peers.count);
    for (size_t i = 0; i < left->ops.count; i++) {
        assert_int_equal(left->ops.items[i].calls, right->ops.items[i].calls);
        assert_int_equal(left->ops.items[i].sent_bytes, right->ops.items[i].sent_bytes);
        assert_int_equal(left->ops.items[i].time_ns, right->ops.items[i].time_ns);
        assert_int_equal(left->ops.items[i].written_bytes, right->ops.items[i].written_bytes);
    }
    for (size_t i = 0; i < left->peers.count; i++) {
        assert_int_equal(left->peers.items[i].rank, right->peers.items[i].rank);
        assert_int_equal(left->peers.items[i].bytes, right->peers.items[i].bytes);
    }
}

static void any_figures_survive_encoding(void **state)
{
    for (uint32_t seed = 1; seed <= 100; seed++) {
        struct synthetic job = { .job_id = seed, .nodes = seed, .ranks_per_node = 1 + seed % 7 };
        struct bundle made, decoded;
        struct error err;

        synthetic_node(&job, seed / 2, &made);
        scramble(&made, (uint64_t)seed << 32);
        assert_int_equal(bundle_decode(&decoded, must_encode(&made), SECTION_ALL, &err), 0);
        assert_int_equal(decoded.ranks.count, job.ranks_per_node);
        for (size_t i = 0; i < made.ranks.count; i++)
            for (size_t c = 0; c < made.ranks.items[i].comms.count; c++)
                assert_same_comm(&made.ranks.items[i].comms.items[c],
                                 &decoded.ranks.items[i].comms.items[c]);
        bundle_free(&made);
        bundle_free(&decoded);
    }
}

static void a_cut_or_lengthened_bundle_is_refused(void **state)
{
    struct bundle bundle;

    synthetic_node(&SMALL, 0, &bundle);
    struct bytes encoded = must_encode(&bundle);
    char *copy =
        memcpy(arena_alloc(&bundle.arena, encoded.size + 1, 1), encoded.data, encoded.size);
    for (size_t size = 0; size <= encoded.size + 1; size++)
        assert_int_equal(decoding_fault(copy, size).text[0] == '\0', size == encoded.size);
    bundle_free(&bundle);
}

/* A few bits of a zstd frame mean nothing, so a flip must be refused or change nothing. */
static void a_flipped_bit_never_changes_a_figure(void **state)
{
    struct bundle bundle, decoded;
    struct error err;

    synthetic_node(&SMALL, 0, &bundle);
    struct bytes encoded = must_encode(&bundle);
    char *copy = arena_alloc(&bundle.arena, encoded.size, 1);
    for (size_t bit = 0; bit < 8 * encoded.size; bit++) {
        memcpy(copy, encoded.data, encoded.size);
        copy[bit / 8] = (char)(copy[bit / 8] ^ 1 << bit % 8);
        if (bundle_decode(&decoded, (struct bytes){ copy, encoded.size }, SECTION_ALL, &err) == 0)
            assert_memory_equal(must_encode(&decoded).data, encoded.data, encoded.size);
        bundle_free(&decoded);
    }
    bundle_free(&bundle);
}

static void a_newer_format_is_named(void **state)
{
    assert_text_contains(decoding_fault("mpiacct\x03....", 12).text, "format 3, newer");
    assert_text_contains(decoding_fault("SQLite format 3", 15).text, "not an mpiacct bundle");
}

static void a_bundle_past_its_limits_is_refused(void **state)
{
    char *zeros = calloc(BUNDLE_MAX_UNPACKED + 1, 1), bomb[16384] = "mpiacct\x01";
    size_t size = ZSTD_compress(bomb + 8, sizeof bomb - 8, zeros, BUNDLE_MAX_UNPACKED + 1, 1);

    assert_text_contains(decoding_fault(bomb, 8 + size).text, "unpacks to more than 64 MiB");
    assert_text_contains(decoding_fault(zeros, BUNDLE_MAX_BYTES + 1).text, "larger than 16 MiB");
    free(zeros);
}

static void decoded_text_is_valid_utf8(void **state)
{
    struct bundle bundle, decoded;
    struct error err;

    synthetic_job(&(struct synthetic){ .name = "caf\xC3\xA9 \xFF\xC0\xAF \xED\xA0\x80" }, &bundle);
    assert_int_equal(bundle_decode(&decoded, must_encode(&bundle), SECTION_ALL, &err), 0);
    assert_string_equal(decoded.job.name, "caf\xC3\xA9 ??? ???");
    bundle_free(&bundle);
    bundle_free(&decoded);
}

static struct rank_record *add_sender(struct bundle *bundle, uint32_t number, uint32_t peer)
{
    struct rank_record *rank = LIST_ADD(&bundle->arena, &bundle->ranks);

    *rank = (struct rank_record){ .world_size = 4, .rank = number, .local_size = 2 };
    struct comm_record *comm = LIST_ADD(&bundle->arena, &rank->comms);
    *LIST_ADD(&bundle->arena, &comm->peers) = (struct peer_record){ peer, PEER_P2P, 1, 100 };
    return rank;
}

static uint64_t offnode_bytes_of_rank_0(uint32_t peer, bool neighbour_recorded)
{
    struct bundle bundle;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    bundle.step.node = "n1";
    if (neighbour_recorded)
        add_sender(&bundle, 1, 0);
    add_sender(&bundle, 0, peer);
    bundle_finish(&bundle);
    uint64_t bytes = bundle.ranks.items[0].comms.items[0].offnode_bytes;
    bundle_free(&bundle);
    return bytes;
}

static void offnode_bytes_are_exact_or_unknown(void **state)
{
    assert_int_equal(offnode_bytes_of_rank_0(1, true), 0);
    assert_int_equal(offnode_bytes_of_rank_0(2, true), 100);
    assert_int_equal(offnode_bytes_of_rank_0(2, false), UNKNOWN);
    assert_int_equal(offnode_bytes_of_rank_0(PEER_OTHER, true), UNKNOWN);
}

static void programs_run_in_turn_are_separate_worlds(void **state)
{
    struct bundle bundle;

    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_SLURM);
    add_sender(&bundle, 1, 0)->start_ns = 21;
    add_sender(&bundle, 0, 1)->start_ns = 10;
    add_sender(&bundle, 0, 1)->start_ns = 20;
    add_sender(&bundle, 1, 0)->start_ns = 11;
    bundle_finish(&bundle);
    for (const struct rank_record *first = bundle.ranks.items; first < bundle.ranks.items + 4;
         first += 2) {
        assert_int_equal(bundle_world_ranks(&bundle, first), 2);
        assert_int_equal(first[1].start_ns - first[0].start_ns, 1);
    }
    bundle_free(&bundle);
}

static void merged_timelines_keep_their_sum_and_their_bound(void **state)
{
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct arena arena = { 0 };
        struct timeline sum = { 0 };
        uint64_t random = seed << 32, added = 0, kept = 0;

        for (int parts = 0; parts < 5; parts++) {
            struct timeline part = { .shift = (uint32_t)random_below(&random, 8) };
            part.first = (1000000 + random_below(&random, 1 << seed % 20)) >> part.shift;
            for (uint64_t i = random_below(&random, TIMELINE_MAX_POINTS); i > 0; i--)
                added += LIST_ADD(&arena, &part.points)->p2p_bytes = random_below(&random, 1000);
            timeline_add(&arena, &sum, &part);
        }
        EACH (point, sum.points)
            kept += point->p2p_bytes;
        assert_int_equal(kept, added);
        assert_in_range(sum.points.count, 1, TIMELINE_MAX_POINTS);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_figures_survive_encoding),
        cmocka_unit_test(a_cut_or_lengthened_bundle_is_refused),
        cmocka_unit_test(a_flipped_bit_never_changes_a_figure),
        cmocka_unit_test(a_newer_format_is_named),
        cmocka_unit_test(a_bundle_past_its_limits_is_refused),
        cmocka_unit_test(decoded_text_is_valid_utf8),
        cmocka_unit_test(offnode_bytes_are_exact_or_unknown),
        cmocka_unit_test(programs_run_in_turn_are_separate_worlds),
        cmocka_unit_test(merged_timelines_keep_their_sum_and_their_bound),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
