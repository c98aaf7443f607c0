#include "store/load.h"

#include "store/connection.h"
#include "store/rollup.h"

static int load_step(struct store *store, struct bundle *bundle, struct bytes encoded,
                     struct error *err)
{
    struct load load = { .store = store, .bundle = bundle };
    bool has_detail = bundle->ranks.count > 0 || bundle->rcache.processes.count > 0;
    int placed = place_step(&load, err);

    if (placed != 0)
        return placed < 0 ? -1 : 0;
    if ((has_detail && store_write_bundle(store, load.bundle_id, encoded, err) != 0) ||
        load_traffic(&load, err) != 0 || load_rcache(&load, err) != 0 ||
        load_rollup(&load, err) != 0)
        return -1;
    return load_nettest(&load, err);
}

static bool is_bundle_at_fault(const struct store *store)
{
    return store->last_failure == SQLITE_CONSTRAINT || store->last_failure == SQLITE_TOOBIG;
}

static enum load_result load_decoded(struct store *store, struct bundle *bundle,
                                     struct bytes encoded, struct error *err)
{
    store->last_failure = SQLITE_OK;
    if (store_execute(store, "SAVEPOINT bundle", err) != 0)
        return LOAD_TRY_LATER;
    int status = bundle->kind == BUNDLE_JOB ? place_job(store, bundle, err)
                                            : load_step(store, bundle, encoded, err);
    if (status == 0)
        return store_execute(store, "RELEASE bundle", err) == 0 ? LOAD_STORED : LOAD_TRY_LATER;
    /* Otherwise one bundle that the schema rejects would hold up its node's outbox for ever. */
    if (is_bundle_at_fault(store) &&
        store_execute(store, "ROLLBACK TO bundle; RELEASE bundle", err) == 0)
        return LOAD_REFUSED;
    return LOAD_TRY_LATER;
}

enum load_result store_load(struct store *store, struct bytes encoded, struct error *err)
{
    struct bundle bundle;
    bool own_transaction = sqlite3_get_autocommit(store->db);
    enum load_result result = LOAD_TRY_LATER;

    if (bundle_decode(&bundle, encoded, SECTION_ALL, err) != 0)
        result = bundle_is_newer(encoded) ? LOAD_TOO_NEW : LOAD_REFUSED;
    else if (!own_transaction || store_begin(store, err) == 0)
        result = load_decoded(store, &bundle, encoded, err);
    bundle_free(&bundle);
    if (result == LOAD_STORED)
        return !own_transaction || store_commit(store, err) == 0 ? LOAD_STORED : LOAD_TRY_LATER;
    if (own_transaction || result == LOAD_TRY_LATER)
        store_rollback(store);
    return result;
}

static int load_under_id(struct store *store, struct bundle *bundle, int64_t job_id,
                         struct error *err)
{
    struct bytes encoded;

    bundle->cluster = NULL;
    bundle->job_id = (uint32_t)job_id;
    if (bundle_encode(bundle, &encoded, err) != 0)
        return -1;
    return store_load(store, encoded, err) == LOAD_STORED ? 0 : -1;
}

int store_load_local(struct store *store, struct bundle *job, struct bundle *steps,
                     size_t step_count, struct error *err)
{
    int64_t job_id;

    if (store_begin(store, err) != 0)
        return -1;
    int status = sql_find(store, "load/next_local_id.sql", NULL, 0, &job_id, err);
    if (status == 0)
        status = load_under_id(store, job, job_id, err);
    for (size_t i = 0; i < step_count && status == 0; i++)
        status = load_under_id(store, &steps[i], job_id, err);
    if (status == 0)
        return store_commit(store, err);
    store_rollback(store);
    return -1;
}
