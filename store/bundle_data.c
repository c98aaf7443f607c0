#include "store/connection.h"

int store_write_bundle(struct store *store, int64_t bundle_id, struct bytes encoded,
                       struct error *err)
{
    sqlite3_stmt *insert = store_prepare(store, "store/write_bundle.sql", err);

    if (!insert)
        return -1;
    if (sqlite3_bind_int64(insert, sqlite3_bind_parameter_index(insert, ":bundle"), bundle_id) !=
            SQLITE_OK ||
        sqlite3_bind_blob64(insert, sqlite3_bind_parameter_index(insert, ":data"), encoded.data,
                            encoded.size, SQLITE_STATIC) != SQLITE_OK)
        return fail_store(store, err);
    return store_deliver(store, insert, NULL, NULL, err);
}

int store_read_bundle(struct store *store, int64_t bundle_id, unsigned sections,
                      struct bundle *bundle, struct error *err)
{
    sqlite3_stmt *select = store_prepare(store, "store/read_bundle.sql", err);
    int status = 1;

    bundle_init(bundle, BUNDLE_STEP, ORIGIN_SLURM);
    if (!select)
        return -1;
    sqlite3_bind_int64(select, sqlite3_bind_parameter_index(select, ":bundle"), bundle_id);
    int result = sqlite3_step(select);
    if (result == SQLITE_ROW) {
        const void *data = sqlite3_column_blob(select, 0);
        struct bytes encoded = { data, (size_t)sqlite3_column_bytes(select, 0) };
        if (store->supervisor &&
            !store->supervisor(store->supervisor_context, bundle_memory(encoded, sections)))
            status = fail(err, "the query was stopped");
        else
            status = bundle_decode(bundle, encoded, sections, err);
    } else if (result != SQLITE_DONE) {
        status = fail_store(store, err);
    }
    sqlite3_reset(select);
    return status;
}
