#include "store/selection.h"

#include <string.h>

#include "common/hostlist.h"
#include "store/connection.h"

static const char *const list_names[] = {
    "uids",  "clusters", "accounts", "partitions",   "qos",    "states",
    "names", "nodes",    "gids",     "associations", "wckeys", "constraints",
};

static const struct {
    const char *table, *file;
} derived[] = {
    { "selected_world", "select/derived/selected_world.sql" },
    { "selected_stamp", "select/derived/selected_stamp.sql" },
    { "selected_evenness", "select/derived/selected_evenness.sql" },
    { "selected_comm", "select/derived/selected_comm.sql" },
};

static int want_jobs(struct store *store, const json_t *jobs, struct error *err)
{
    size_t index;
    const json_t *job;

    json_array_foreach (jobs, index, job) {
        if (sql_run(
                store, "select/want_job.sql",
                SQL_BIND({ ":id", sql_json(json_object_get(job, "id")) },
                         { ":task", sql_json(json_object_get(job, "task")) },
                         { ":het", sql_json(json_object_get(job, "het")) },
                         { ":step", sql_json(json_object_get(job, "step")) },
                         { ":local", sql_integer(json_is_true(json_object_get(job, "local"))) }),
                err) != 0)
            return -1;
    }
    return 0;
}

static int want_values(struct store *store, const char *list, const json_t *values,
                       struct error *err)
{
    size_t index;
    const json_t *value;

    json_array_foreach (values, index, value) {
        if (sql_run(store, "select/want_value.sql",
                    SQL_BIND({ ":list", sql_text(list) }, { ":value", sql_json(value) }), err) != 0)
            return -1;
    }
    return 0;
}

/* SQL's first_wanted_node(host list): NULL if it has none, or is no host list. */
static void first_wanted_node(sqlite3_context *context, int count, sqlite3_value **values)
{
    const char *list = (const char *)sqlite3_value_text(values[0]);
    struct arena arena = { 0 };
    struct hosts hosts = { 0 };
    struct error err;
    int64_t wanted = 0;

    (void)count;
    if (list && hostlist_expand(&arena, list, &hosts, &err) == 0)
        for (size_t i = 0; i < hosts.names.count && !wanted; i++) {
            const char *name = hosts.names.items[i];
            if (sql_find(sqlite3_user_data(context), "select/is_wanted_node.sql",
                         SQL_BIND({ ":node", sql_text(name) }), &wanted, &err) != 0) {
                sqlite3_result_error(context, err.text, -1);
                break;
            }
            if (wanted)
                sqlite3_result_text(context, sqlite3_mprintf("%s", name), -1, sqlite3_free);
        }
    arena_free(&arena);
}

int register_selection(struct store *store)
{
    return sqlite3_create_function(store->db, "first_wanted_node", 1, SQLITE_UTF8, store,
                                   first_wanted_node, NULL, NULL);
}

/* Each way of finding candidate jobs is its own statement, so that SQLite uses the right index. */
static const char *candidates_file(const json_t *select, const struct caller *caller)
{
    if (json_array_size(json_object_get(select, "jobs")) > 0 ||
        json_is_true(json_object_get(select, "last")))
        return "select/by_id.sql";
    if (!caller->sees_all || json_array_size(json_object_get(select, "uids")) > 0)
        return "select/by_user.sql";
    return "select/by_time.sql";
}

static int select_anew(struct store *store, const json_t *select, const struct caller *caller,
                       struct error *err)
{
    const struct query query = { .parameters = select };
    const char *candidates = embedded_text(sql_files, candidates_file(select, caller));

    if (store_run_named(store, embedded_text(sql_files, "select/forget.sql"), &query, caller,
                        err) != 0 ||
        want_jobs(store, json_object_get(select, "jobs"), err) != 0)
        return -1;
    for (size_t i = 0; i < LENGTH(list_names); i++)
        if (want_values(store, list_names[i], json_object_get(select, list_names[i]), err) != 0)
            return -1;
    if (store_run_named(store, candidates, &query, caller, err) != 0)
        return -1;
    return store_run_named(store, embedded_text(sql_files, "select/filter.sql"), &query, caller,
                           err);
}

static int find_made(struct store *store, const char *what, int64_t *is_made, struct error *err)
{
    return sql_find(store, "select/is_made.sql", SQL_BIND({ ":what", sql_text(what) }), is_made,
                    err);
}

static int note_made(struct store *store, const char *what, struct error *err)
{
    return sql_run(store, "select/note_made.sql", SQL_BIND({ ":what", sql_text(what) }), err);
}

/* All that a selection depends on. The version changes with a commit by any connection. */
static const char *selection_key(struct arena *arena, struct store *store, const json_t *select,
                                 const struct caller *caller)
{
    char *text = select ? json_dumps(select, JSON_COMPACT | JSON_ENCODE_ANY) : strdup("");
    unsigned version;

    if (!text ||
        sqlite3_file_control(store->db, "main", SQLITE_FCNTL_DATA_VERSION, &version) != SQLITE_OK)
        abort();
    const char *key = arena_printf(arena, "%u %u %d %d %s", version, (unsigned)caller->uid,
                                   caller->sees_all, caller->sees_sums, text);
    free(text);
    return key;
}

int selection_apply(struct store *store, const json_t *select, const struct caller *caller,
                    struct error *err)
{
    struct arena arena = { 0 };
    int64_t is_made;

    if (sql_run(store, "select/take_snapshot.sql", NULL, 0, err) != 0)
        return -1;
    const char *key = selection_key(&arena, store, select, caller);
    int status = find_made(store, key, &is_made, err);
    if (!status && !is_made && !(status = select_anew(store, select, caller, err)))
        status = note_made(store, key, err);
    arena_free(&arena);
    return status;
}

unsigned selection_derived_bit(const char *table)
{
    for (size_t i = 0; i < LENGTH(derived); i++)
        if (strcmp(table, derived[i].table) == 0)
            return 1u << i;
    return 0;
}

int selection_derive(struct store *store, unsigned tables, struct error *err)
{
    for (size_t i = 0; i < LENGTH(derived); i++) {
        int64_t is_made;
        if (!(tables & 1u << i))
            continue;
        if (find_made(store, derived[i].table, &is_made, err) != 0)
            return -1;
        if (!is_made && (sql_run(store, derived[i].file, NULL, 0, err) != 0 ||
                         note_made(store, derived[i].table, err) != 0))
            return -1;
    }
    return 0;
}
