/* Version N of the database is made from version N - 1 by the files in sql/migrations/N. */
#include "common/operations.h"
#include "store/connection.h"

enum { APPLICATION_ID = 0x6D706961 /* "mpia" */, WAL_RETRY_MS = 10 };

struct identity {
    double application_id, version, objects;
};

static int take_identity(void *context, const struct row *row)
{
    *(struct identity *)context = (struct identity){
        row_number(row, "application_id"),
        row_number(row, "user_version"),
        row_number(row, "objects"),
    };
    return 0;
}

int schema_check(struct store *store, int *version, struct error *err)
{
    struct identity file = { 0 };

    if (sql_each(store, "store/identify.sql", NULL, 0, take_identity, &file, err) != 0)
        return -1;
    *version = (int)file.version;
    if (*version > STORE_VERSION && file.application_id == APPLICATION_ID)
        return fail(err, "%s has format %d, newer than this mpiacct's %d; upgrade mpiacct",
                    store->path, *version, STORE_VERSION);
    if ((file.objects > 0 || *version != 0) &&
        (file.application_id != APPLICATION_ID || *version < 1))
        return fail(err, "%s is not an mpiacct database", store->path);
    return 0;
}

/* SQLite does not wait for the lock that this change needs, and nodes may all start at once. */
static int use_write_ahead_log(struct store *store, struct error *err)
{
    const char *sql = "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";

    for (int waited = 0; store_execute(store, sql, err) != 0; waited += sqlite3_sleep(WAL_RETRY_MS))
        if (sqlite3_errcode(store->db) != SQLITE_BUSY || waited >= store->busy_ms)
            return -1;
    return 0;
}

static int run_migration(struct store *store, int version, struct error *err)
{
    const char *folder = arena_printf(&store->arena, "migrations/%d/", version);

    for (const struct embedded *file = sql_files; file->name; file++)
        if (strncmp(file->name, folder, strlen(folder)) == 0 &&
            store_execute(store, file->text, err) != 0)
            return fail_within(err, "%s", file->name);
    const char *stamp =
        arena_printf(&store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                     APPLICATION_ID, version);
    return store_execute(store, stamp, err);
}

int store_add_operation(struct store *store, uint32_t id, const struct operation *operation,
                        struct error *err)
{
    static const char *const class_names[] = {
        [CLASS_OTHER] = "other", [CLASS_P2P] = "p2p",   [CLASS_COLL] = "coll", [CLASS_RMA] = "rma",
        [CLASS_WAIT] = "wait",   [CLASS_COMM] = "comm", [CLASS_IO] = "io",
    };

    return sql_run(store, "store/add_operation.sql",
                   SQL_BIND({ ":id", sql_integer(id) }, { ":name", sql_text(operation->name) },
                            { ":class", sql_text(class_names[operation->class]) },
                            { ":synchronising", sql_integer(operation->synchronising) }),
                   err);
}

static int add_operations(struct store *store, struct error *err)
{
    for (uint32_t id = 0; id < OPERATION_COUNT; id++)
        if (store_add_operation(store, id, &operations[id], err) != 0)
            return -1;
    return 0;
}

/* Looks at the version again under the lock, since another process may have got there first. */
static int migrate_locked(struct store *store, struct error *err)
{
    int version;

    if (schema_check(store, &version, err) != 0)
        return -1;
    while (version < STORE_VERSION)
        if (run_migration(store, ++version, err) != 0)
            return -1;
    return add_operations(store, err);
}

int schema_migrate(struct store *store, struct error *err)
{
    int version;
    int64_t known_operations = 0;

    if (schema_check(store, &version, err) != 0 ||
        (version == 0 && use_write_ahead_log(store, err) != 0) ||
        (version == STORE_VERSION && sql_find(store, "store/count_operations.sql",
                                              SQL_BIND({ ":known", sql_integer(OPERATION_COUNT) }),
                                              &known_operations, err) != 0))
        return -1;
    if (known_operations >= OPERATION_COUNT)
        return 0;
    if (store_begin(store, err) == 0 && migrate_locked(store, err) == 0 &&
        store_execute(store, "COMMIT", err) == 0)
        return 0;
    if (version == 0 || version == STORE_VERSION)
        return -1;
    return fail(err, "%s; cannot migrate it from format %d to %d",
                arena_printf(&store->arena, "%s", err->text), version, STORE_VERSION);
}
