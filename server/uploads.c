/*
 * Calls to MUNGE block, so requests are authenticated and answers sealed by pools of their own,
 * before and after the one writer thread.
 */
#include "server/uploads.h"

#include <unistd.h>

#include "common/clock.h"
#include "server/limits.h"
#include "server/log.h"
#include "server/memory.h"
#include "server/metrics.h"
#include "server/pool.h"
#include "server/settings.h"
#include "server/wal.h"
#include "store/allowance.h"
#include "store/rights.h"

static struct store *store;
static struct pool *checkers, *writer, *sealers;

static bool may_upload(struct request *request)
{
    struct config config;

    settings_get(&config);
    if (request->uid == geteuid() || rights_is_service(&config, request->uid))
        return true;
    log_often("refused an upload from uid %u on %s", request->uid, request->peer);
    return request_refuse(request, REPLY_FORBIDDEN, "only root and ServiceUser may upload");
}

static void check_upload(struct request **requests, size_t count, size_t thread)
{
    (void)count, (void)thread;
    pool_add(request_authenticate(*requests) && may_upload(*requests) ? writer : sealers,
             *requests);
}

/* Returns false if the transaction has been rolled back. */
static bool load(struct request *request, struct error *err)
{
    struct config config;
    size_t reserved = 0;

    if (!memory_demand(&reserved, bundle_memory(request->body, SECTION_ALL), WRITER_MEMORY_MS)) {
        request_refuse(request, REPLY_TRY_LATER,
                       "the server has no memory for so large a bundle now");
        return true;
    }
    settings_get(&config);
    enum load_result result =
        store_load_bounded(store, request->body, config.user_detail_bytes, err);
    memory_release(&reserved);

    request->status = REPLY_OK;
    if (result == LOAD_REFUSED || result == LOAD_TOO_NEW) {
        log_often("a bundle from %s: %s", request->peer, err->text);
        request_refuse(request, result == LOAD_REFUSED ? REPLY_REFUSED : REPLY_TRY_LATER, "%s",
                       err->text);
    }
    return result != LOAD_TRY_LATER;
}

/* Stores the first few in one transaction, and returns how many. Returns 0 if that fails. */
static size_t commit_some(struct request **requests, size_t count, struct error *err)
{
    const int64_t start = clock_ms();
    size_t loaded = 0, bytes = 0;
    bool stored = store_begin(store, err) == 0;
    const int64_t deadline = clock_ms() + MS_PER_COMMIT;

    for (bool has_room = true; stored && has_room;) {
        bytes += requests[loaded]->body.size;
        stored = load(requests[loaded++], err);
        has_room = loaded < count && bytes < BYTES_PER_COMMIT && clock_ms() < deadline;
    }
    stored = stored && store_commit(store, err) == 0;
    metrics_count_commit(stored, clock_ms() - start);
    return stored ? loaded : 0;
}

static void write_uploads(struct request **requests, size_t count, size_t thread)
{
    struct error err;
    size_t done = 0;

    (void)thread;
    while (done < count) {
        wal_prepare_write();
        size_t stored = commit_some(requests + done, count - done, &err);
        if (stored == 0)
            break;
        while (stored-- > 0)
            pool_add(sealers, requests[done++]);
        wal_pace();
    }
    if (done < count)
        log_often("cannot store bundles, which the nodes keep: %s", err.text);
    for (; done < count; done++) {
        request_refuse(requests[done], REPLY_TRY_LATER, "%s", err.text);
        pool_add(sealers, requests[done]);
    }
}

static void seal_answer(struct request **requests, size_t count, size_t thread)
{
    (void)count, (void)thread;
    request_finish(*requests);
}

int uploads_start(const char *database, struct error *err)
{
    static const struct pool_plan checking = { "check-upload", 2, .work = check_upload };
    static const struct pool_plan writing = { "write", 1, .batch = BUNDLES_PER_COMMIT,
                                              .work = write_uploads };
    static const struct pool_plan sealing = { "seal", 2, .work = seal_answer };

    store = store_open(database, STORE_WRITE, WRITER_BUSY_MS, err);
    if (!store)
        return -1;
    sealers = pool_start(&sealing);
    writer = pool_start(&writing);
    checkers = pool_start(&checking);
    return 0;
}

void uploads_add(struct request *request)
{
    pool_add(checkers, request);
}

void uploads_stop(void)
{
    pool_stop(checkers);
    pool_stop(writer);
    pool_stop(sealers);
    store_close(store);
}
