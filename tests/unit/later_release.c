/* What a later release adds to a bundle costs this one nothing else, and is kept. */
#include <math.h>

#include "common/bundle/frames.h"
#include "common/bundle/sites.h"
#include "common/bundle/uncounted.h"
#include "store/connection.h"
#include "tests/support/database.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { MADE_UP_TAG = 4711, MADE_UP_OP = OPERATION_LIMIT - 1, MESSAGES = 3, BYTES = 3000 };

static const struct synthetic JOB = { .job_id = 7, .nodes = 1, .ranks_per_node = 4, .start = 9 };
static const struct bytes MADE_UP_DATA = { "weather", 7 };

/* It stands behind all that this release adds to a record, wherever that is. */
static const struct bytes MADE_UP_FIELD = { "\x2a", 1 };

static void make_later_bundle(struct bundle *bundle)
{
    struct arena *arena = &bundle->arena;

    synthetic_node(&JOB, 0, bundle);
    *LIST_ADD(arena, &bundle->unread) =
        (struct packed_section){ MADE_UP_TAG, frame_pack(arena, MADE_UP_DATA) };
    *LIST_ADD(arena, &bundle->catalogue.entries) =
        (struct catalogued){ MADE_UP_OP, { "MPI_Teleport", CLASS_P2P } };
    bundle->step.unread = bundle->timeline.unread = &MADE_UP_FIELD;
    EACH (rank, bundle->ranks) {
        rank->unread = &MADE_UP_FIELD;
        EACH (comm, rank->comms) {
            comm->unread = &MADE_UP_FIELD;
            EACH (op, comm->ops)
                op->unread = &MADE_UP_FIELD;
        }
    }
    struct rank_record *rank = bundle->ranks.items;
    rank->state = RANK_IN_CALL;
    rank->last_op = MADE_UP_OP;
    *LIST_ADD(arena, &rank->comms.items->ops) = (struct op_record){
        .op = MADE_UP_OP, .calls = MESSAGES, .transfers = MESSAGES, .sent_bytes = BYTES
    };
}

static void assert_has_made_up_data(const struct bundle *bundle)
{
    size_t size;

    assert_int_equal(bundle->unread.count, 1);
    assert_int_equal(bundle->unread.items->tag, MADE_UP_TAG);
    void *data = frame_unpack(bundle->unread.items->frame, &size);
    assert_int_equal(size, MADE_UP_DATA.size);
    assert_memory_equal(data, MADE_UP_DATA.data, size);
    free(data);
    assert_memory_equal(bundle->ranks.items->unread->data, MADE_UP_FIELD.data, 1);
}

static void the_store_loses_nothing_to_a_later_bundle(void **state)
{
    struct store *plain = open_empty_store(), *later = open_empty_store();
    struct bundle bundle;
    struct error err;

    synthetic_node(&JOB, 0, &bundle);
    must_load(plain, &bundle);
    make_later_bundle(&bundle);
    must_load(later, &bundle);

    const char *others = "SELECT * FROM v1_ops WHERE op <> 'MPI_Teleport' ORDER BY 1, 2";
    char *expected = strdup(rows_of(plain, others));
    assert_text_contains(expected, "MPI_Allreduce");
    assert_string_equal(rows_of(later, others), expected);
    free(expected);
    assert_string_equal(
        rows_of(later, "SELECT class, calls, sent_bytes FROM v1_ops WHERE op = 'MPI_Teleport'"),
        "p2p|3|3000");
    assert_string_equal(rows_of(later, "SELECT name FROM part_stop JOIN operation ON id = op"),
                        "MPI_Teleport");
    long long bytes = strtoll(rows_of(plain, "SELECT p2p_bytes FROM step"), NULL, 10);
    assert_int_equal(strtoll(rows_of(later, "SELECT p2p_bytes FROM step"), NULL, 10),
                     bytes + BYTES);

    assert_string_equal(rows_of(later, "SELECT bundle, tag FROM unread_section"), "1|4711");
    assert_int_equal(store_read_bundle(later, 1, SECTION_ALL, &bundle, &err), 0);
    assert_has_made_up_data(&bundle);
    bundle_free(&bundle);
    store_close(plain);
    store_close(later);
}

static void encoding_again_keeps_what_was_not_understood(void **state)
{
    struct bundle made, decoded, trimmed;
    struct error err;

    make_later_bundle(&made);
    struct bytes first = must_encode(&made);
    assert_int_equal(bundle_decode(&decoded, first, SECTION_ALL, &err), 0);
    struct bytes second = must_encode(&decoded);
    assert_int_equal(second.size, first.size);
    assert_memory_equal(second.data, first.data, first.size);

    bundle_drop_detail(&decoded);
    assert_int_equal(bundle_decode(&trimmed, must_encode(&decoded), SECTION_ALL, &err), 0);
    assert_has_made_up_data(&trimmed);
    bundle_free(&made);
    bundle_free(&decoded);
    bundle_free(&trimmed);
}

static void an_operation_without_a_description_is_refused(void **state)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error err;

    make_later_bundle(&bundle);
    bundle.catalogue.entries.count = 0;
    assert_int_equal(bundle_encode(&bundle, &encoded, &err), -1);
    assert_text_contains(err.text, "not described");
    bundle_free(&bundle);
}

struct record {
    uint64_t count, next;
    const char *text;
    double real;
    const struct bytes *unread;
};

/* Release n has added the first n fields. "next" stands for whatever follows the record. */
static void code_record(struct codec *codec, struct record *record, int release)
{
    struct codec_added added = codec_begin_added(codec);

    if (release >= 1)
        codec_count(codec, &record->count);
    if (release >= 2)
        codec_text(codec, &record->text);
    if (release >= 3)
        codec_real(codec, &record->real);
    codec_end_added(codec, added, &record->unread);
    codec_count(codec, &record->next);
}

static struct record pass_on(struct arena *arena, struct record record, int writer, int reader)
{
    struct codec out = { .arena = arena, .has_additions = true };
    struct record read = { 0 };

    code_record(&out, &record, writer);
    struct codec in = { true, arena, out.bytes, out.position, .has_additions = true };
    code_record(&in, &read, reader);
    assert_null(in.fault);
    assert_int_equal(in.position, in.size);
    return read;
}

static void fields_pass_between_any_releases(void **state)
{
    struct arena arena = { 0 };
    struct record record = { 5, 6, arena_printf(&arena, "%300s", "long"), 0.5 };

    for (int writer = 0; writer <= 3; writer++) {
        for (int relay = 0; relay <= 3; relay++) {
            struct record read = pass_on(&arena, pass_on(&arena, record, writer, relay), relay, 3);
            assert_int_equal(read.count, writer >= 1 ? 5 : UNKNOWN);
            assert_string_equal(read.text ? read.text : "", writer >= 2 ? record.text : "");
            assert_true(writer >= 3 ? read.real == 0.5 : isnan(read.real));
            assert_int_equal(read.next, 6);
        }
    }
    arena_free(&arena);
}

static void each_kind_has_a_tag_of_its_own(void **state)
{
    int taken =
        SECTION_FACTS | SECTION_RANKS | SECTION_PEERS | SECTION_TIMELINE | SECTION(TAG_CATALOGUE);

    for (const struct data_kind *const *kind = data_kinds; *kind; kind++) {
        assert_in_range((*kind)->tag, 0, TAG_LIMIT - 1);
        assert_false(taken & SECTION((*kind)->tag));
        taken |= SECTION((*kind)->tag);
    }
}

static void the_records_of_sites_hangs_and_uncounted_libraries_can_grow(void **state)
{
    struct synthetic job = JOB;
    struct bundle made, decoded;
    struct error err;

    job.evidence = job.hung = true;
    synthetic_node(&job, 0, &made);
    uncounted_add_process(&made, "Another MPI");
    struct sites_section *sites = bundle_data(&made, &data_kind_sites);
    struct uncounted_section *uncounted = bundle_data(&made, &data_kind_uncounted);
    sites->places.items->unread = sites->stacks.items->unread = uncounted->unread = &MADE_UP_FIELD;
    *LIST_ADD(&made.arena, &sites->stops) =
        (struct site_stop){ .place = sites->places.items->key, .unread = &MADE_UP_FIELD };
    *LIST_ADD(&made.arena, &made.ranks.items->stuck.entered) =
        (struct entered_count){ .op = OP_Barrier, .unread = &MADE_UP_FIELD };

    assert_int_equal(bundle_decode(&decoded, must_encode(&made), SECTION_ALL, &err), 0);
    sites = bundle_data(&decoded, &data_kind_sites);
    uncounted = bundle_data(&decoded, &data_kind_uncounted);
    const struct stuck_calls *stuck = &decoded.ranks.items->stuck;
    const struct bytes *const kept[] = { sites->places.items->unread, sites->stacks.items->unread,
                                         sites->stops.items[sites->stops.count - 1].unread,
                                         stuck->entered.items[stuck->entered.count - 1].unread,
                                         uncounted->unread };
    for (size_t i = 0; i < LENGTH(kept); i++) {
        assert_non_null(kept[i]);
        assert_memory_equal(kept[i]->data, MADE_UP_FIELD.data, MADE_UP_FIELD.size);
    }
    bundle_free(&made);
    bundle_free(&decoded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_store_loses_nothing_to_a_later_bundle),
        cmocka_unit_test(encoding_again_keeps_what_was_not_understood),
        cmocka_unit_test(an_operation_without_a_description_is_refused),
        cmocka_unit_test(fields_pass_between_any_releases),
        cmocka_unit_test(each_kind_has_a_tag_of_its_own),
        cmocka_unit_test(the_records_of_sites_hangs_and_uncounted_libraries_can_grow),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
