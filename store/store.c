#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "common/files.h"
#include "store/connection.h"
#include "store/rollup.h"

static const char IN_MEMORY[] = ":memory:";

int fail_store(struct store *store, struct error *err)
{
    int code = store->last_failure = sqlite3_errcode(store->db);

    if (code == SQLITE_INTERRUPT)
        return fail(err, "the query was stopped");
    if (code == SQLITE_CORRUPT)
        return fail(err, "%s: %s; \"mpiacct admin check\" lists the damage", store->path,
                    sqlite3_errmsg(store->db));
    if (code == SQLITE_CANTOPEN && sqlite3_system_errno(store->db))
        return fail(err, "%s: %s", store->path, strerror(sqlite3_system_errno(store->db)));
    return fail(err, "%s: %s", store->path, sqlite3_errmsg(store->db));
}

int store_execute(struct store *store, const char *sql, struct error *err)
{
    return sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : fail_store(store, err);
}

sqlite3 *store_handle(struct store *store)
{
    return store->db;
}

static bool has_log(const struct store *store)
{
    char log[PATH_MAX];

    snprintf(log, sizeof log, "%s-wal", store->path);
    return access(log, F_OK) == 0;
}

/*
 * SQLite reads a file in WAL mode only if the log is there or can be made. Where neither holds, as
 * for an archived copy, no one has the file open, and it can be read without locks.
 */
static bool needs_no_locks(struct store *store)
{
    char *directory = dirname(arena_printf(&store->arena, "%s", store->path));

    return !has_log(store) && eaccess(directory, W_OK) != 0;
}

static const char *immutable_uri(struct store *store)
{
    const char *uri = "file:";

    for (const char *letter = store->path; *letter; letter++)
        uri = arena_printf(&store->arena, "%s%%%02X", uri, (unsigned char)*letter);
    return arena_printf(&store->arena, "%s?immutable=1", uri);
}

/* A writer leaves the log behind. */
int store_check_unchanged(const struct store *store, struct error *err)
{
    if (store->is_unlocked && has_log(store))
        return fail(err, "a writer opened %s while it was being read; try again", store->path);
    return 0;
}

static int connect_file(struct store *store, enum store_access access, struct error *err)
{
    bool is_file = strcmp(store->path, IN_MEMORY) != 0;
    int flags = SQLITE_OPEN_READONLY, keep_wal = 1;

    if (access == STORE_WRITE) {
        flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
        char *directory = dirname(arena_printf(&store->arena, "%s", store->path));
        if (is_file && make_directories(directory, 0755, err) != 0)
            return -1;
    }
    /* Debian's SQLite would take a name that starts with "file:" for a URI. */
    const char *name = arena_printf(&store->arena, "%s%s",
                                    is_file && store->path[0] != '/' ? "./" : "", store->path);
    store->is_unlocked = access == STORE_READ && is_file && needs_no_locks(store);
    if (store->is_unlocked) {
        name = immutable_uri(store);
        flags |= SQLITE_OPEN_URI;
    }
    if (sqlite3_open_v2(name, &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        register_aggregates(store) != SQLITE_OK || register_selection(store) != SQLITE_OK ||
        register_tables(store) != SQLITE_OK || register_reads(store) != SQLITE_OK)
        return fail_store(store, err);
    sqlite3_busy_timeout(store->db, store->busy_ms);
    /* A user who may not write the directory can read only while the -wal and -shm files exist. */
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_PERSIST_WAL, &keep_wal);
    return 0;
}

static struct store *open_connection(const char *path, enum store_access access, int busy_ms,
                                     int *version, struct error *err)
{
    struct arena arena = { 0 };
    struct store *store = arena_alloc(&arena, 1, sizeof *store);

    *store = (struct store){ .arena = arena, .busy_ms = busy_ms };
    store->path = arena_printf(&store->arena, "%s", path);
    if (connect_file(store, access, err) == 0 && schema_check(store, version, err) == 0 &&
        sql_script(store, "store/connect.sql", err) == 0 &&
        (access == STORE_READ || schema_migrate(store, err) == 0))
        return store;
    store_close(store);
    return NULL;
}

struct store *store_open(const char *path, enum store_access mode, int busy_ms, struct error *err)
{
    int version;

    if (mode == STORE_WRITE)
        return open_connection(path, mode, busy_ms, &version, err);
    if (access(path, F_OK) == 0 || errno != ENOENT) {
        struct store *store = open_connection(path, mode, busy_ms, &version, err);
        if (!store || version == STORE_VERSION || (version > 0 && schema_stand_in(store, err) == 0))
            return store;
        store_close(store);
        if (version > 0)
            return NULL;
    }
    return open_connection(IN_MEMORY, STORE_WRITE, busy_ms, &version, err);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    EACH (prepared, store->prepared)
        sqlite3_finalize(prepared->statement);
    sqlite3_close(store->db);
    struct arena arena = store->arena;
    arena_free(&arena);
}

int store_begin(struct store *store, struct error *err)
{
    return store_execute(store, "BEGIN IMMEDIATE", err);
}

int store_commit(struct store *store, struct error *err)
{
    if (rollup_update(store, err) == 0 && store_execute(store, "COMMIT", err) == 0)
        return 0;
    store_rollback(store);
    return -1;
}

void store_rollback(struct store *store)
{
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
}
