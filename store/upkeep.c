#include "store/upkeep.h"

#include <unistd.h>

#include "common/clock.h"
#include "common/paths.h"
#include "store/connection.h"

static int copy_into(struct store *store, const char *path, struct error *err)
{
    sqlite3 *copy;
    int result = sqlite3_open_v2(path, &copy, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_backup *backup =
        result == SQLITE_OK ? sqlite3_backup_init(copy, "main", store->db, "main") : NULL;

    /* In one step, since SQLite starts again whenever the source changes between two. */
    result = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);
    if (result == SQLITE_DONE)
        result =
            sqlite3_exec(copy, embedded_text(sql_files, "store/mark_copy.sql"), NULL, NULL, NULL);
    sqlite3_close(copy);
    return result == SQLITE_OK ? 0 : fail(err, "%s", sqlite3_errstr(result));
}

int store_backup(struct store *store, const char *path, struct error *err)
{
    char unfinished[PATH_MAX];

    if (access(path, F_OK) == 0)
        return fail(err, "%s exists; give the name of a new file", path);
    if (path_format(unfinished, err, "%s%s.part-XXXXXX", *path == '/' ? "" : "./", path) != 0)
        return -1;
    int fd = mkstemp(unfinished);
    if (fd < 0)
        return fail_errno(err, "cannot write %s", path);
    close(fd);
    int status = copy_into(store, unfinished, err);
    if (status != 0)
        fail_within(err, "cannot copy %s to %s", store->path, path);
    else if (rename(unfinished, path) != 0)
        status = fail_errno(err, "cannot write %s", path);
    if (status != 0)
        unlink(unfinished);
    return status;
}

/* SQLite puts the log beside the file itself, and not beside a link to it. */
const char *store_log_path(struct store *store)
{
    return arena_printf(&store->arena, "%s-wal", sqlite3_db_filename(store->db, "main"));
}

int store_empty_log(struct store *store, struct error *err)
{
    enum { ATTEMPT_MS = 20 };
    int result = SQLITE_BUSY;

    /*
     * One long attempt would not do: SQLite waits for the lock of an old snapshot even after new
     * readers have taken it over, and does not wait at all for another checkpoint.
     */
    sqlite3_busy_timeout(store->db, ATTEMPT_MS);
    for (const int64_t deadline = clock_ms() + store->busy_ms;
         result == SQLITE_BUSY && clock_ms() < deadline; sqlite3_sleep(1))
        result =
            sqlite3_wal_checkpoint_v2(store->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(store->db, store->busy_ms);
    return result == SQLITE_OK ? 0 : fail(err, "%s: %s", store->path, sqlite3_errstr(result));
}

struct inspection {
    struct store *store;
    fault_handler *on_fault;
    void *context;
};

static int report_row(void *context, const struct row *row)
{
    const struct inspection *inspection = context;

    inspection->on_fault(inspection->context, row_text(row, "fault"));
    return 0;
}

static int check_bundle(void *context, const struct row *row)
{
    const struct inspection *inspection = context;
    struct bundle bundle;
    struct error err;

    if (store_read_bundle(inspection->store, row_value(row, "id")->integer, SECTION_ALL, &bundle,
                          &err) < 0) {
        fail_within(&err, "step %s on %s", row_text(row, "label"), row_text(row, "node"));
        inspection->on_fault(inspection->context, err.text);
    }
    bundle_free(&bundle);
    return 0;
}

int store_check(struct store *store, fault_handler *on_fault, void *context, struct error *err)
{
    static const struct {
        const char *file;
        row_handler *on_row;
    } checks[] = {
        { "check/pages.sql", report_row },
        { "check/sums.sql", report_row },
        { "check/bundles.sql", check_bundle },
    };
    struct inspection inspection = { store, on_fault, context };
    int status = store_execute(store, "BEGIN", err);

    for (size_t i = 0; i < LENGTH(checks) && status == 0; i++)
        status = sql_each(store, checks[i].file, NULL, 0, checks[i].on_row, &inspection, err);
    store_rollback(store);
    return status;
}
