#include "collector/node/courier.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "collector/node/backoff.h"
#include "collector/node/log.h"
#include "collector/node/outbox.h"
#include "common/clock.h"
#include "store/allowance.h"
#include "store/remote/client.h"

#define REFUSED_SHELF "refused"

enum {
    STAGES_OF_A_HOOK = 3,
    FLUSH_PATIENCE_MS = 30000,
    STALL_MS = 250,
    BRIEF_BUSY_MS = 50,
    STEP_CATCH_UP_MS = 100,
    HOOK_CATCH_UP_MS = 1000,
};

int courier_patience_ms(const struct courier *courier)
{
    int share = (int)courier->config->collect_timeout_ms / STAGES_OF_A_HOOK;

    return courier->occasion == AT_FLUSH && share < FLUSH_PATIENCE_MS ? FLUSH_PATIENCE_MS : share;
}

int courier_lock_wait_ms(const struct courier *courier)
{
    bool is_futile = courier->occasion == AT_STEP_END && backoff_read(courier->run_dir).was_stall;

    return is_futile ? 0 : courier_patience_ms(courier);
}

static bool is_worth_trying(const struct courier *courier, const struct backoff *backoff)
{
    if (courier->has_failed)
        return false;
    if (!backoff->failures || !*courier->config->server)
        return true;
    switch (courier->occasion) {
    case AT_STEP_END:
        return backoff_is_due(backoff) && !backoff->was_stall;
    case AT_EPILOG:
        return backoff_is_due(backoff) || !backoff->was_stall;
    case IN_PASSING:
        return backoff_is_due(backoff);
    default:
        return true;
    }
}

/*
 * At a step's end srun is waiting for us. If the last delivery failed, wait only briefly for the
 * database's lock.
 */
static enum load_result load_directly(struct courier *courier, const struct backoff *backoff,
                                      struct bytes bundle, struct error *err)
{
    bool is_brief = backoff->failures && courier->occasion == AT_STEP_END;

    if (!courier->store)
        courier->store = store_open(courier->config->database, STORE_WRITE,
                                    is_brief ? BRIEF_BUSY_MS : courier_patience_ms(courier), err);
    if (!courier->store)
        return LOAD_TRY_LATER;
    return store_load_bounded(courier->store, bundle, courier->config->user_detail_bytes, err);
}

static enum load_result upload(const struct courier *courier, struct bytes bundle,
                               struct error *err)
{
    struct server server = client_server(courier->config, courier_patience_ms(courier));

    return client_upload(&server, bundle, err);
}

static enum load_result deliver(struct courier *courier, struct bytes bundle)
{
    struct backoff backoff = backoff_read(courier->run_dir);
    int64_t start = clock_ms();
    struct error err;

    if (!is_worth_trying(courier, &backoff))
        return LOAD_TRY_LATER;
    if (courier->too_new && bundle_version(bundle) >= courier->too_new)
        return LOAD_TOO_NEW;
    enum load_result result = *courier->config->server
                                  ? upload(courier, bundle, &err)
                                  : load_directly(courier, &backoff, bundle, &err);
    if (result == LOAD_TRY_LATER) {
        courier->has_failed = true;
        backoff_fail(courier->run_dir, clock_ms() - start > STALL_MS);
    } else if (backoff.failures) {
        backoff_clear(courier->run_dir);
    }
    if (result == LOAD_TOO_NEW)
        courier->too_new = bundle_version(bundle);
    if (result != LOAD_STORED)
        node_log("%s: %s", result == LOAD_REFUSED ? "a bundle was refused" : "will deliver later",
                 err.text);
    return result;
}

static void set_aside(const struct courier *courier, struct outbox *outbox,
                      struct outbox_entry *entry)
{
    outbox_set_aside(outbox, entry,
                     arena_printf(&outbox->arena, "%s/" REFUSED_SHELF, courier->config->spool_dir));
}

int courier_send(struct courier *courier, struct bytes bundle, struct error *err)
{
    const struct config *config = courier->config;
    enum load_result result = deliver(courier, bundle);
    struct outbox outbox;

    if (result == LOAD_STORED)
        return 0;
    if (outbox_open(&outbox, config->spool_dir, err) < 0)
        return -1;
    int status = outbox_add(&outbox, bundle, err);
    if (status == 0 && result == LOAD_REFUSED)
        set_aside(courier, &outbox, &outbox.entries.items[outbox.entries.count - 1]);
    uint64_t lost = outbox_trim(&outbox, config->outbox_bytes);
    if (lost)
        node_log("%s is full, and %" PRIu64 " of its oldest bundles went; raise OutboxSize",
                 config->spool_dir, lost);
    outbox_close(&outbox);
    return status;
}

static enum load_result deliver_entry(struct courier *courier, struct outbox *outbox,
                                      struct outbox_entry *entry)
{
    size_t size;
    char *data = outbox_read(outbox, entry, &size);

    /* Another collector has delivered and removed it meanwhile. */
    if (!data && errno == ENOENT)
        return LOAD_STORED;
    if (!data)
        node_log("cannot read a bundle in %s: %s", courier->config->spool_dir, strerror(errno));
    enum load_result result = data ? deliver(courier, (struct bytes){ data, size }) : LOAD_REFUSED;
    free(data);
    if (result == LOAD_STORED)
        outbox_remove(outbox, entry);
    else if (result == LOAD_REFUSED)
        set_aside(courier, outbox, entry);
    return result;
}

size_t courier_catch_up(struct courier *courier)
{
    bool is_flush = courier->occasion == AT_FLUSH;
    int64_t deadline =
        clock_ms() + (courier->occasion == AT_STEP_END ? STEP_CATCH_UP_MS : HOOK_CATCH_UP_MS);
    struct backoff backoff = backoff_read(courier->run_dir);
    struct outbox outbox;
    struct error err;

    if (!is_flush && !is_worth_trying(courier, &backoff))
        return 0;
    if (outbox_open(&outbox, courier->config->spool_dir, &err) < 0) {
        node_log("the node has no outbox: %s", err.text);
        return 0;
    }
    size_t left = outbox.entries.count;
    for (size_t i = left; i-- > 0 && (is_flush || clock_ms() < deadline);) {
        enum load_result result = deliver_entry(courier, &outbox, &outbox.entries.items[i]);
        if (result == LOAD_TRY_LATER)
            break;
        left -= result != LOAD_TOO_NEW;
    }
    outbox_close(&outbox);
    return left;
}

void courier_close(struct courier *courier)
{
    if (courier->store)
        store_close(courier->store);
}
