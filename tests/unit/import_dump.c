/* Open MPI's files beside the probe's dumps. */
#include "collector/dumps/kind.h"
#include "tests/support/importing.h"
#include "tests/support/unit.h"

extern const struct dump_kind dump_kind_ompi;

static struct bundle bundle;
static struct error err;

static int start(void **state)
{
    bundle_init(&bundle, BUNDLE_STEP, ORIGIN_RUN);
    return 0;
}

static int stop(void **state)
{
    bundle_free(&bundle);
    return 0;
}

static void add_rank(uint32_t rank, uint32_t world_size, uint64_t start_ns, enum rank_state state)
{
    *LIST_ADD(&bundle.arena, &bundle.ranks) = (struct rank_record){
        .rank = rank, .world_size = world_size, .start_ns = start_ns, .state = state
    };
}

static int read_text(const char *text)
{
    return dump_kind_ompi.read(&bundle, "ompi.3.prof", (struct bytes){ text, strlen(text) }, &err);
}

static uint64_t bytes_of(size_t index, enum peer_kind kind)
{
    uint64_t bytes = 0;

    EACH (comm, bundle.ranks.items[index].comms)
        EACH (peer, comm->peers)
            bytes += peer->kind == kind ? peer->bytes : 0;
    return bytes;
}

static void only_the_librarys_lines_are_added_and_only_once(void **state)
{
    add_rank(3, 4, 1, RANK_FINALIZED);
    assert_int_equal(read_text(fixture("ompi/enable2.3.prof")), 0);
    assert_int_equal(read_text(fixture("ompi/enable2.3.prof")), -1);
    assert_int_equal(bytes_of(0, PEER_INTERNAL), 1064 + 56);
    assert_int_equal(bytes_of(0, PEER_COLL), 56 + 1080 + 56);
    assert_int_equal(bytes_of(0, PEER_P2P) + bytes_of(0, PEER_RMA_PUT), 0);
    assert_int_equal(bundle.ranks.items->comms.items->ops.count, 0);
}

static void the_file_belongs_to_the_last_program_that_finalized(void **state)
{
    add_rank(3, 4, 40, RANK_IN_CALL);
    add_rank(3, 4, 10, RANK_FINALIZED);
    add_rank(3, 4, 30, RANK_FINALIZED);
    add_rank(3, 4, 20, RANK_FINALIZED);
    add_rank(3, 8, 50, RANK_FINALIZED);
    add_rank(2, 4, 60, RANK_FINALIZED);
    assert_int_equal(read_text(fixture("ompi/enable2.3.prof")), 0);
    for (size_t index = 0; index < bundle.ranks.count; index++)
        assert_int_equal(bytes_of(index, PEER_INTERNAL), index == 2 ? 1120 : 0);
}

static void a_bad_file_changes_nothing(void **state)
{
    const char *file = fixture("ompi/enable2.3.prof");

    add_rank(3, 4, 1, RANK_FINALIZED);
    assert_int_equal(read_text(cut_before(file, "C\t3\t1")), -1);
    assert_text_contains(err.text, "ompi.3.prof:9: the file is cut off");
    assert_int_equal(read_text(replaced(file, "I\t3\t2", "I\t3\t4")), -1);
    assert_text_contains(err.text, "there is no rank 4");
    assert_int_equal(read_text(fixture("ompi/enable2.0.prof")), -1);
    assert_text_contains(err.text, "the probe has no record of rank 0");
    assert_int_equal(bundle.ranks.items->comms.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_the_librarys_lines_are_added_and_only_once, start,
                                        stop),
        cmocka_unit_test_setup_teardown(the_file_belongs_to_the_last_program_that_finalized, start,
                                        stop),
        cmocka_unit_test_setup_teardown(a_bad_file_changes_nothing, start, stop),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
