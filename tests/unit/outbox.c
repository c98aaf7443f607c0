/* The outbox and the backoff, through the courier, with a database that cannot yet be opened. */
#include "collector/node/outbox.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "collector/node/backoff.h"
#include "collector/node/courier.h"
#include "common/clock.h"
#include "common/files.h"
#include "tests/support/database.h"
#include "tests/support/random.h"
#include "tests/support/scratch.h"
#include "tests/support/synthetic.h"
#include "tests/support/unit.h"

enum { STEPS = 4, RANKS = 512, NEIGHBOURS = 6 };

static struct config config;
static struct error err;

static void configure(const struct scratch *scratch, uint64_t outbox_bytes)
{
    config = (struct config){ .outbox_bytes = outbox_bytes, .collect_timeout_ms = 60000 };
    snprintf(config.spool_dir, sizeof config.spool_dir, "%.200s", scratch_path(scratch, "spool"));
    snprintf(config.database, sizeof config.database, "%.200s", scratch_path(scratch, "site/db"));
    scratch_write(scratch, "site", "", 0);
}

static int send_bytes(const struct scratch *scratch, struct bytes encoded)
{
    struct courier courier = { &config, AT_STEP_END, scratch->fd };
    int status = courier_send(&courier, encoded, &err);

    courier_close(&courier);
    return status;
}

/* Regular traffic packs into almost nothing, and dropping it would free no block. */
static void roughen_peers(struct bundle *bundle)
{
    uint64_t random = 1;

    EACH (rank, bundle->ranks)
        EACH (comm, rank->comms)
            EACH (peer, comm->peers)
                peer->bytes -= random_below(&random, peer->bytes);
}

static int send_step(const struct scratch *scratch, uint32_t step)
{
    const struct synthetic job = { .job_id = 1,
                                   .step_id = step,
                                   .nodes = 1,
                                   .ranks_per_node = RANKS,
                                   .start = 1700000000 + step };
    struct bundle bundle;
    struct bytes encoded;

    synthetic_node(&job, 0, &bundle);
    roughen_peers(&bundle);
    assert_int_equal(bundle_encode(&bundle, &encoded, &err), 0);
    int status = send_bytes(scratch, encoded);
    bundle_free(&bundle);
    return status;
}

static void send_steps(const struct scratch *scratch)
{
    for (uint32_t step = 0; step < STEPS; step++)
        assert_int_equal(send_step(scratch, step), 0);
}

/* Trims the outbox, checks that it fits, and returns its size. */
static uint64_t trim_to(uint64_t max_bytes, uint64_t expected_losses)
{
    struct outbox outbox;

    assert_int_equal(outbox_open(&outbox, config.spool_dir, &err), 0);
    assert_int_equal(outbox_trim(&outbox, max_bytes), expected_losses);
    outbox_close(&outbox);
    assert_int_equal(outbox_open(&outbox, config.spool_dir, &err), 0);
    uint64_t bytes = outbox.bytes;
    assert_in_range(bytes, 0, max_bytes);
    assert_int_equal(outbox_lost(&outbox), expected_losses);
    outbox_close(&outbox);
    return bytes;
}

static size_t flush(const struct scratch *scratch)
{
    struct courier courier = { &config, AT_FLUSH, scratch->fd };
    size_t left = courier_catch_up(&courier);

    courier_close(&courier);
    return left;
}

static void assert_delivers(const struct scratch *scratch, const char *sql, const char *rows)
{
    assert_int_equal(unlinkat(scratch->fd, "site", 0), 0);
    assert_int_equal(flush(scratch), 0);
    assert_int_equal(backoff_read(scratch->fd).failures, 0);

    struct store *store = store_open(config.database, STORE_WRITE, 0, &err);
    assert_string_equal(rows_of(store, sql), rows);
    store_close(store);
}

#define STEP_ROWS "SELECT step_id, p2p_msgs, detail_dropped FROM step ORDER BY 1"
_Static_assert(RANKS *NEIGHBOURS *SYNTHETIC_ROUNDS == 3072000, "each step's messages");

static void bundles_wait_until_they_are_stored(void **state)
{
    configure(*state, UINT32_MAX);
    send_steps(*state);
    assert_int_equal(flush(*state), STEPS);
    assert_delivers(*state, STEP_ROWS, "0|3072000|0;1|3072000|0;2|3072000|0;3|3072000|0");
}

static void a_full_outbox_drops_the_oldest_detail_first(void **state)
{
    configure(*state, UINT32_MAX);
    send_steps(*state);
    trim_to(trim_to(UINT32_MAX, 0) - 1, 0);
    assert_delivers(*state, STEP_ROWS, "0|3072000|1;1|3072000|0;2|3072000|0;3|3072000|0");
}

static void a_step_is_lost_last_and_the_loss_is_counted(void **state)
{
    configure(*state, UINT32_MAX);
    send_steps(*state);
    trim_to((STEPS - 1) * OUTBOX_BLOCK_BYTES, 1);
    assert_delivers(*state, "SELECT step_id, reason FROM step ORDER BY 1",
                    "1|the outbox of n1 was full (OutboxSize);"
                    "2|the outbox of n1 was full (OutboxSize);"
                    "3|the outbox of n1 was full (OutboxSize)");
}

static void two_hooks_that_trim_at_once_count_a_loss_once(void **state)
{
    struct outbox slower;

    configure(*state, UINT32_MAX);
    send_steps(*state);
    assert_int_equal(outbox_open(&slower, config.spool_dir, &err), 0);
    trim_to((STEPS - 1) * OUTBOX_BLOCK_BYTES, 1);
    assert_int_equal(outbox_trim(&slower, (STEPS - 1) * OUTBOX_BLOCK_BYTES), 0);
    assert_int_equal(outbox_lost(&slower), 1);
    outbox_close(&slower);
    assert_delivers(*state, "SELECT step_id FROM step ORDER BY 1", "1;2;3");
}

static void a_bundle_that_never_loads_does_not_block_the_others(void **state)
{
    const struct scratch *scratch = *state;

    configure(scratch, UINT32_MAX);
    assert_int_equal(send_step(scratch, 0), 0);
    assert_int_equal(send_bytes(scratch, (struct bytes){ "junk", 4 }), 0);
    assert_delivers(scratch, STEP_ROWS, "0|3072000|0");
    assert_true(is_own(scratch->fd, "spool/refused"));
}

static void an_outbox_that_others_can_write_is_not_used(void **state)
{
    configure(*state, UINT32_MAX);
    assert_int_equal(mkdir(config.spool_dir, 0700), 0);
    assert_int_equal(chmod(config.spool_dir, 01777), 0);
    assert_int_equal(send_step(*state, 0), -1);
    assert_text_contains(err.text, "other users can write to");
}

static void the_backoff_doubles_to_30_seconds_with_jitter(void **state)
{
    static const int longest[] = { 1000, 2000, 4000, 8000, 16000, 30000, 30000 };
    uint64_t random = 1;

    for (uint32_t i = 0; i < LENGTH(longest); i++) {
        int least = INT_MAX, most = 0;
        for (int draw = 0; draw < 1000; draw++) {
            int delay = backoff_delay_ms(i + 1, random_next(&random));
            least = delay < least ? delay : least;
            most = delay > most ? delay : most;
        }
        assert_in_range(least, longest[i] / 2, longest[i] * 55 / 100);
        assert_in_range(most, longest[i] * 95 / 100, longest[i]);
    }
    assert_int_equal(backoff_delay_ms(UINT32_MAX, 0), 30000);
}

static void a_retry_is_due_after_its_delay_or_a_reboot(void **state)
{
    assert_true(backoff_is_due(&(struct backoff){ 1, .retry_at = clock_ms() }));
    assert_false(backoff_is_due(&(struct backoff){ 9, .retry_at = clock_ms() + 30000 }));
    assert_true(backoff_is_due(&(struct backoff){ 1, .retry_at = clock_ms() + 86400000 }));
}

static void a_steps_end_waits_for_nothing_once_the_server_has_stalled(void **state)
{
    const struct scratch *scratch = *state;
    struct courier courier = { &config, AT_STEP_END, scratch->fd };

    configure(scratch, UINT32_MAX);
    /* Trying this address would fail, and be counted. */
    snprintf(config.server, sizeof config.server, "no port");
    snprintf(config.munge_socket, sizeof config.munge_socket, "/dev/null/munge");
    assert_int_equal(courier_lock_wait_ms(&courier), 20000);
    backoff_fail(scratch->fd, true);
    assert_int_equal(courier_lock_wait_ms(&courier), 0);
    send_steps(scratch);
    assert_int_equal(backoff_read(scratch->fd).failures, 1);
    assert_int_equal(flush(scratch), STEPS);
    assert_int_equal(backoff_read(scratch->fd).failures, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(bundles_wait_until_they_are_stored),
        scratch_test(a_full_outbox_drops_the_oldest_detail_first),
        scratch_test(a_step_is_lost_last_and_the_loss_is_counted),
        scratch_test(two_hooks_that_trim_at_once_count_a_loss_once),
        scratch_test(a_bundle_that_never_loads_does_not_block_the_others),
        scratch_test(an_outbox_that_others_can_write_is_not_used),
        cmocka_unit_test(the_backoff_doubles_to_30_seconds_with_jitter),
        cmocka_unit_test(a_retry_is_due_after_its_delay_or_a_reboot),
        scratch_test(a_steps_end_waits_for_nothing_once_the_server_has_stalled),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
