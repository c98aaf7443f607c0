#include "store/load.h"

#include "store/allowance.h"
#include "store/connection.h"
#include "store/rollup.h"

#define ENTRY(name) extern const struct store_kind store_kind_##name;
#include "store/kinds.def"
#undef ENTRY

static const struct store_kind *const kinds[] = {
#define ENTRY(name) &store_kind_##name,
#include "store/kinds.def"
#undef ENTRY
    NULL,
};

static bool applies(const struct store_kind *kind, const struct bundle *bundle)
{
    return !kind->data || bundle_find(bundle, kind->data);
}

int load_kinds_of_part(const struct load *load, const struct part *part, struct error *err)
{
    for (const struct store_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->load_part && applies(*kind, load->bundle) &&
            (*kind)->load_part(load, part, err) != 0)
            return -1;
    return 0;
}

static int load_kinds(const struct load *load, struct error *err)
{
    for (const struct store_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->load && applies(*kind, load->bundle) && (*kind)->load(load, err) != 0)
            return -1;
    return 0;
}

static bool is_worth_keeping(const struct bundle *bundle)
{
    for (const struct store_kind *const *kind = kinds; *kind; kind++)
        if ((*kind)->keeps_bundle && applies(*kind, bundle))
            return true;
    return bundle->ranks.count > 0 || bundle->unread.count > 0;
}

/* What a later release put in the bundle. */
static int load_newer(const struct load *load, struct error *err)
{
    EACH (entry, load->bundle->catalogue.entries)
        if (entry->id >= OPERATION_COUNT &&
            store_add_operation(load->store, entry->id, &entry->operation, err) != 0)
            return -1;
    EACH (section, load->bundle->unread)
        if (sql_run(load->store, "load/add_unread_section.sql",
                    SQL_BIND({ ":tag", sql_integer(section->tag) },
                             { ":bundle", sql_integer(load->bundle_id) }),
                    err) != 0)
            return -1;
    return 0;
}

static int load_step(struct store *store, struct bundle *bundle, struct bytes encoded,
                     uint64_t bytes_per_day, struct error *err)
{
    struct load load = { .store = store, .bundle = bundle };
    struct allowance allowance = { .bytes_per_day = bytes_per_day };
    const bool has_detail = is_worth_keeping(bundle);

    if (allowance_apply(store, bundle, has_detail, &allowance, err) != 0)
        return -1;
    int placed = place_step(&load, err);
    if (placed != 0)
        return placed < 0 ? -1 : 0;
    if ((has_detail && !allowance.is_spent &&
         store_write_bundle(store, load.bundle_id, encoded, err) != 0) ||
        load_newer(&load, err) != 0 || load_traffic(&load, err) != 0 ||
        load_kinds(&load, err) != 0 || load_uplinks(&load, err) != 0)
        return -1;
    return load_rollup(&load, err) == 0 ? allowance_charge(store, bundle, &allowance, err) : -1;
}

static bool is_bundle_at_fault(const struct store *store)
{
    return store->last_failure == SQLITE_CONSTRAINT || store->last_failure == SQLITE_TOOBIG;
}

static enum load_result load_decoded(struct store *store, struct bundle *bundle,
                                     struct bytes encoded, uint64_t bytes_per_day,
                                     struct error *err)
{
    store->last_failure = SQLITE_OK;
    if (store_execute(store, "SAVEPOINT bundle", err) != 0)
        return LOAD_TRY_LATER;
    int status = bundle->kind == BUNDLE_JOB ? place_job(store, bundle, err)
                                            : load_step(store, bundle, encoded, bytes_per_day, err);
    if (status == 0)
        return store_execute(store, "RELEASE bundle", err) == 0 ? LOAD_STORED : LOAD_TRY_LATER;
    /* Otherwise one bundle that the schema rejects would hold up its node's outbox for ever. */
    if (is_bundle_at_fault(store) &&
        store_execute(store, "ROLLBACK TO bundle; RELEASE bundle", err) == 0)
        return LOAD_REFUSED;
    return LOAD_TRY_LATER;
}

enum load_result store_load_bounded(struct store *store, struct bytes encoded,
                                    uint64_t bytes_per_day, struct error *err)
{
    struct bundle bundle;
    bool own_transaction = sqlite3_get_autocommit(store->db);
    enum load_result result = LOAD_TRY_LATER;

    if (bundle_decode(&bundle, encoded, SECTION_ALL, err) != 0)
        result = bundle_is_newer(encoded) ? LOAD_TOO_NEW : LOAD_REFUSED;
    else if (!own_transaction || store_begin(store, err) == 0)
        result = load_decoded(store, &bundle, encoded, bytes_per_day, err);
    bundle_free(&bundle);
    if (result == LOAD_STORED)
        return !own_transaction || store_commit(store, err) == 0 ? LOAD_STORED : LOAD_TRY_LATER;
    if (own_transaction || result == LOAD_TRY_LATER)
        store_rollback(store);
    return result;
}

enum load_result store_load(struct store *store, struct bytes encoded, struct error *err)
{
    return store_load_bounded(store, encoded, 0, err);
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
