#include "common/launch.h"
#include "store/connection.h"
#include "store/cut.h"
#include "store/selection.h"

enum { INSTRUCTIONS_BETWEEN_CHECKS = 10000, MOST_KEPT_PAGES = 2048 };

struct value sql_json(const json_t *json)
{
    if (json_is_integer(json))
        return sql_integer(json_integer_value(json));
    if (json_is_boolean(json))
        return sql_integer(json_is_true(json));
    if (json_is_real(json))
        return sql_real(json_real_value(json));
    return sql_text(json_string_value(json));
}

static struct value parameter(const char *name, const struct query *query,
                              const struct caller *caller)
{
    if (strcmp(name, "caller_uid") == 0)
        return sql_integer(caller->uid);
    if (strcmp(name, "caller_sees_all") == 0)
        return sql_integer(caller->sees_all);
    if (strcmp(name, "caller_sees_sums") == 0)
        return sql_integer(caller->sees_sums);
    if (strcmp(name, "monitor_rcache") == 0)
        return sql_integer(MONITOR_RCACHE);
    return sql_json(json_object_get(query->parameters, name));
}

static int run_statement(struct store *store, sqlite3_stmt *statement, const struct query *query,
                         const struct caller *caller, struct error *err)
{
    if (!statement)
        return 0;
    for (int i = sqlite3_bind_parameter_count(statement); i > 0; i--) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        if (name)
            store_bind(statement, i, parameter(name + 1, query, caller));
    }
    return store_deliver(store, statement, query->on_row, query->context, err);
}

int store_run_named(struct store *store, const char *sql, const struct query *query,
                    const struct caller *caller, struct error *err)
{
    for (struct prepared prepared; *sql; sql = prepared.rest)
        if (store_prepare_text(store, sql, &prepared, err) != 0 ||
            run_statement(store, prepared.statement, query, caller, err) != 0)
            return -1;
    return 0;
}

static int must_stop(void *context)
{
    const struct store *store = context;

    return !store->supervisor(store->supervisor_context, 0);
}

struct counted_rows {
    const struct query *query;
    size_t count;
};

static int count_row(void *context, const struct row *row)
{
    struct counted_rows *rows = context;

    rows->count++;
    return rows->query->on_row ? rows->query->on_row(rows->query->context, row) : 0;
}

/* Finding nothing is the one way in which SQLite tells of an index that has lost rows. */
static int doubt_emptiness(struct store *store, size_t rows, struct error *err)
{
    int64_t has_steps, is_damaged;

    if (sql_find(store, "select/has_steps.sql", NULL, 0, &has_steps, err) != 0)
        return -1;
    if (rows > 0 && has_steps)
        return 0;
    if (sql_find(store, "check/indexes.sql", NULL, 0, &is_damaged, err) != 0)
        return -1;
    if (is_damaged)
        return fail(err, "%s: an index has lost rows; \"mpiacct admin check\" lists the damage",
                    store->path);
    return 0;
}

static bool heeds_rights(const struct prepared *prepared)
{
    return !prepared->reads.stored_data || prepared->reads.selection ||
           sqlite3_bind_parameter_index(prepared->statement, ":caller_sees_all") > 0;
}

int store_run_for_caller(struct store *store, const char *sql, const struct query *query,
                         const struct caller *caller, struct error *err)
{
    struct counted_rows rows = { query, 0 };
    const struct query counted = { query->name, query->parameters, count_row, &rows };
    bool has_selected = false;

    for (struct prepared prepared; *sql; sql = prepared.rest) {
        if (store_prepare_text(store, sql, &prepared, err) != 0)
            return -1;
        if (!heeds_rights(&prepared))
            return fail(err,
                        "the query \"%s\" is refused, because it could show other users' jobs: it "
                        "uses neither the selected jobs nor :caller_sees_all",
                        query->name);
        if (prepared.reads.selection && !has_selected &&
            selection_apply(store, json_object_get(query->parameters, "select"), caller, err) != 0)
            return -1;
        has_selected |= prepared.reads.selection;
        if (selection_derive(store, prepared.reads.derived, err) != 0 ||
            run_statement(store, prepared.statement, &counted, caller, err) != 0)
            return -1;
    }
    return has_selected ? doubt_emptiness(store, rows.count, err) : 0;
}

static int run_and_cut(struct store *store, const char *sql, const struct query *query,
                       const struct caller *caller, struct error *err)
{
    const json_t *given = query->parameters;
    const struct cut_plan plan = { json_integer_value(json_object_get(given, "cut_rows")),
                                   json_string_value(json_object_get(given, "cut_by")),
                                   json_string_value(json_object_get(given, "cut_sums")),
                                   json_string_value(json_object_get(given, "cut_marks")) };
    struct arena arena = { 0 };
    struct cut cut = { plan, &arena, .on_row = query->on_row, .context = query->context };
    const struct query cutting = { query->name, given, query->on_row ? cut_add : NULL, &cut };
    const int status = store_run_for_caller(store, sql, &cutting, caller, err);

    if (status == 0)
        cut_flush(&cut);
    cut_discard(&cut);
    arena_free(&arena);
    return status;
}

const char *row_stamp(const struct row *row)
{
    return row->count == 1 ? row_text(row, "(stamp)") : NULL;
}

static int deliver_stamp(struct store *store, const struct query *query,
                         const struct caller *caller, struct error *err)
{
    if (!json_is_true(json_object_get(query->parameters, STAMPED_PARAMETER)))
        return 0;
    if (selection_apply(store, json_object_get(query->parameters, "select"), caller, err) != 0 ||
        selection_derive(store, selection_derived_bit("selected_stamp"), err) != 0)
        return -1;
    return sql_each(store, "select/stamp.sql", NULL, 0, query->on_row, query->context, err);
}

static int make_selection_tables(struct store *store, struct error *err)
{
    store->has_selection_tables =
        store->has_selection_tables || (sql_script(store, "select/tables.sql", err) == 0 &&
                                        sql_script(store, "select/views.sql", err) == 0);
    return store->has_selection_tables ? 0 : -1;
}

/* Clearing a huge selection would hold up the next query, which may be another user's. */
static int keep_small_selection(struct store *store, struct error *err)
{
    int64_t pages;

    if (sql_find(store, "select/pages.sql", NULL, 0, &pages, err) != 0)
        return -1;
    return pages <= MOST_KEPT_PAGES ? store_execute(store, "COMMIT", err) : 0;
}

int store_query(struct store *store, const struct query *query, const struct caller *caller,
                struct error *err)
{
    char file[128];

    snprintf(file, sizeof file, "queries/%s.sql", query->name);
    const char *sql = embedded_text(sql_files, file);
    if (!sql)
        return fail(err, "there is no query \"%s\"; client and server may differ in version",
                    query->name);
    /* One transaction gives one snapshot, and rolling it back drops the selection. */
    if (make_selection_tables(store, err) != 0 || store_execute(store, "BEGIN", err) != 0)
        return -1;
    if (store->supervisor)
        sqlite3_progress_handler(store->db, INSTRUCTIONS_BETWEEN_CHECKS, must_stop, store);
    arena_keep_spares(true);
    int status = deliver_stamp(store, query, caller, err);
    if (status == 0)
        status = run_and_cut(store, sql, query, caller, err);
    arena_keep_spares(false);
    sqlite3_progress_handler(store->db, 0, NULL, NULL);
    if (status == 0)
        status = keep_small_selection(store, err);
    store_rollback(store);
    return status ? status : store_check_unchanged(store, err);
}

void store_supervise(struct store *store, query_supervisor *supervisor, void *context)
{
    store->supervisor = supervisor;
    store->supervisor_context = context;
}
