/* UserDetailPerDay and UserRunDirSize. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/dumps/dumps.h"
#include "common/files.h"
#include "common/user_room.h"
#include "store/allowance.h"
#include "tests/support/database.h"
#include "tests/support/scratch.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { ALICE = 1001, BOB = 1002, KIB = 1 << 10, MIB = 1 << 20 };

#define TOTALS                                                                                     \
    "SELECT ranks, data, p2p_msgs, p2p_bytes, offnode_bytes, coll_calls, coll_bytes, "             \
    "round(mpi_seconds, 3), round(parallel_eff, 6), rcache_peak_bytes FROM v1_steps "              \
    "WHERE step_id = '2.0'"

static struct synthetic job_of(uint32_t uid, uint32_t id, uint32_t comms)
{
    return (struct synthetic){ id,
                               .uid = uid,
                               .user = uid == ALICE ? "alice" : "bob",
                               .nodes = 2,
                               .ranks_per_node = 8,
                               .start = 1800000000,
                               .comms = comms,
                               .evidence = true };
}

static void load_node(struct store *store, struct synthetic job, uint32_t node, uint64_t bound)
{
    struct bundle bundle;
    struct bytes encoded;
    struct error err;

    synthetic_node(&job, node, &bundle);
    assert_int_equal(bundle_encode(&bundle, &encoded, &err), 0);
    assert_int_equal(store_load_bounded(store, encoded, bound, &err), LOAD_STORED);
    bundle_free(&bundle);
}

static void load_within(struct store *store, struct synthetic job, uint64_t bound)
{
    for (uint32_t node = 0; node < job.nodes; node++)
        load_node(store, job, node, bound);
}

static void load_job(struct store *store, struct synthetic job)
{
    load_within(store, job, 100 * KIB);
}

/* Alice has used up her day with job 1. */
static struct store *open_spent_store(void)
{
    struct store *store = open_empty_store();

    load_within(store, job_of(ALICE, 1, 2000), UINT64_MAX);
    return store;
}

static int take_users(void *text, const struct row *row)
{
    const char *users = row_text(row, "OverDetail");

    snprintf(text, KIB, "%s", users ? users : "");
    return 0;
}

static const char *over_detail(struct store *store, struct caller caller)
{
    static char text[KIB];
    struct error err;

    assert_int_equal(
        store_query(store, &(struct query){ "status", NULL, take_users, text }, &caller, &err), 0);
    return text;
}

static void past_the_bound_detail_goes_and_totals_stay(void **state)
{
    for (uint32_t comms = 0; comms <= 2000; comms += 2000) {
        struct store *whole = open_empty_store(), *store = open_spent_store();
        load_within(whole, job_of(ALICE, 2, comms), 0);
        char *totals = strdup(rows_of(whole, TOTALS));
        char *before = strdup(rows_of(store, "SELECT bytes FROM user_growth"));

        load_job(store, job_of(ALICE, 2, comms));
        load_job(store, job_of(ALICE, 2, comms));
        assert_text_contains(totals, "16|complete|");
        assert_string_equal(rows_of(store, TOTALS), totals);
        assert_text_contains(rows_of(store, "SELECT reason FROM v1_steps WHERE step_id = '2.0'"),
                             "UserDetailPerDay");
        assert_string_equal(rows_of(store, "SELECT detail_dropped FROM step"), "0;1");
        assert_string_equal(rows_of(store, "SELECT count(*) FROM bundle_data"), "2");
        assert_in_range(atol(rows_of(store, "SELECT bytes FROM user_growth")), atol(before),
                        atol(before) + 64 * KIB);
        /* MPI_COMM_WORLD, halo and row stay apart; thousands become one. */
        assert_string_equal(rows_of(store, "SELECT count(*) FROM comm JOIN part ON part.id = part "
                                           "WHERE step = 2 AND kind <> 'none'"),
                            comms ? "1" : "3");
        free(before);
        free(totals);
        store_close(whole);
        store_close(store);
    }
}

static void the_bound_is_for_one_user_and_one_day(void **state)
{
    struct store *store = open_spent_store();

    assert_string_equal(over_detail(store, (struct caller){ .sees_all = true }), "");
    load_job(store, job_of(ALICE, 2, 0));
    load_job(store, job_of(BOB, 3, 0));
    rows_of(store, "UPDATE user_growth SET day = date(day, '-1 day')");
    load_job(store, job_of(ALICE, 4, 0));
    load_job(store, job_of(ALICE, 5, 0));
    assert_string_equal(rows_of(store, "SELECT detail_dropped FROM step"), "0;1;0;0;0");

    assert_string_equal(over_detail(store, (struct caller){ .sees_all = true }), "alice(1)");
    assert_string_equal(over_detail(store, (struct caller){ ALICE }), "alice(1)");
    assert_string_equal(over_detail(store, (struct caller){ BOB }), "");
    rows_of(store, "UPDATE bounded_step SET recorded = recorded - 8 * 86400");
    assert_string_equal(over_detail(store, (struct caller){ .sees_all = true }), "");
    store_close(store);
}

static void write_bytes(int directory, const char *name, off_t size, uid_t owner)
{
    const int fd = openat(directory, name, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

    assert_int_equal(posix_fallocate(fd, 0, size), 0);
    assert_int_equal(fchown(fd, owner, (gid_t)-1), 0);
    close(fd);
}

static void a_step_shares_what_its_user_has_left_of_run_dir(void **state)
{
    const struct scratch *scratch = *state;
    struct config config = { .probe_memory = 16 * MIB, .user_run_dir_bytes = 32 * MIB };
    const uid_t user = geteuid();

    snprintf(config.run_dir, sizeof config.run_dir, "%.200s", scratch->path);
    assert_int_equal(user_room_share(&config, user, 1).probe_memory, 16 * MIB);
    mkdirat(scratch->fd, "7.n1", 0700);
    mkdirat(scratch->fd, "7.n1/0-1", 0700);
    mkdirat(scratch->fd, "damaged", 0700);
    write_bytes(scratch->fd, "7.n1/0-1/1.mpi", 12 * MIB, user);
    write_bytes(scratch->fd, "damaged/6.0.1.mpi.damaged", 4 * MIB, user);

    struct room_share share = user_room_share(&config, user, 4);
    assert_in_range(share.probe_memory, 4 * MIB - 32 * KIB, 4 * MIB);
    assert_false(share.was_full);
    assert_int_equal(user_room_share(&config, user + 1, 4).probe_memory, 8 * MIB);
    config.user_run_dir_bytes = 16 * MIB;
    share = user_room_share(&config, user, 4);
    assert_int_equal(share.probe_memory, LEAST_PROBE_MEMORY);
    assert_true(share.was_full);
}

static void shelve(const struct scratch *scratch, int step, uid_t owner)
{
    char label[NAME_MAX];

    snprintf(label, sizeof label, "7.%d", step);
    write_bytes(scratch->fd, "a.mpi" DAMAGED_SUFFIX, 2 * MIB, owner);
    assert_int_equal(
        dumps_set_aside_starts(scratch->fd, scratch_path(scratch, "shelf"), label, 8 * MIB), 1);
}

static void the_shelf_takes_a_quarter_of_a_users_room_and_spares_others(void **state)
{
    const struct scratch *scratch = *state;
    struct config config = { .probe_memory = 16 * MIB, .user_run_dir_bytes = 8 * MIB };

    if (geteuid() != 0) {
        print_message("files of several users need root\n");
        skip();
    }
    snprintf(config.run_dir, sizeof config.run_dir, "%.200s", scratch->path);
    shelve(scratch, 0, BOB);
    for (int step = 1; step < 40; step++)
        shelve(scratch, step, ALICE);
    /* Each keeps a 64th of 8 MiB, and Alice has 15 of the 16 places. */
    assert_int_equal(user_room_share(&config, BOB, 1).probe_memory, 8 * MIB - 128 * KIB);
    assert_int_equal(user_room_share(&config, ALICE, 1).probe_memory, 8 * MIB - 15 * 128 * KIB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_the_bound_detail_goes_and_totals_stay),
        cmocka_unit_test(the_bound_is_for_one_user_and_one_day),
        scratch_test(a_step_shares_what_its_user_has_left_of_run_dir),
        scratch_test(the_shelf_takes_a_quarter_of_a_users_room_and_spares_others),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
