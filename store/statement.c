#include <math.h>

#include "store/connection.h"
#include "store/selection.h"

enum { MAX_COLUMNS = 128 };

struct value sql_integer(int64_t integer)
{
    return (struct value){ .type = VALUE_INTEGER, .integer = integer };
}

struct value sql_count(uint64_t count)
{
    return count <= COUNT_MAX ? sql_integer((int64_t)count) : sql_text(NULL);
}

struct value sql_real(double real)
{
    return (struct value){ .type = isnan(real) ? VALUE_NULL : VALUE_REAL, .real = real };
}

struct value sql_seconds(uint64_t nanoseconds)
{
    return sql_real(nanoseconds == UNKNOWN ? NAN : (double)nanoseconds / 1e9);
}

struct value sql_text(const char *text)
{
    return (struct value){ .type = text ? VALUE_TEXT : VALUE_NULL, .text = text };
}

int store_bind(sqlite3_stmt *statement, int index, struct value value)
{
    switch (value.type) {
    case VALUE_INTEGER:
        return sqlite3_bind_int64(statement, index, value.integer);
    case VALUE_REAL:
        return sqlite3_bind_double(statement, index, value.real);
    case VALUE_TEXT:
        return sqlite3_bind_text(statement, index, value.text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

static struct value column_value(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_INTEGER:
        return sql_integer(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return sql_real(sqlite3_column_double(statement, column));
    case SQLITE_TEXT:
        return sql_text((const char *)sqlite3_column_text(statement, column));
    default:
        return sql_text(NULL);
    }
}

int store_deliver(struct store *store, sqlite3_stmt *statement, row_handler *on_row, void *context,
                  struct error *err)
{
    const char *names[MAX_COLUMNS];
    struct value values[MAX_COLUMNS];
    int count = sqlite3_column_count(statement), result;

    if (count > MAX_COLUMNS)
        return fail(err, "a query has more than %d columns", MAX_COLUMNS);
    for (bool first = true; (result = sqlite3_step(statement)) == SQLITE_ROW; first = false) {
        for (int i = 0; i < count; i++) {
            if (first)
                names[i] = sqlite3_column_name(statement, i);
            values[i] = column_value(statement, i);
        }
        if (on_row && on_row(context, &(struct row){ (size_t)count, names, values }) != 0)
            break;
    }
    int status = result == SQLITE_ROW || result == SQLITE_DONE ? 0 : fail_store(store, err);
    sqlite3_reset(statement);
    return status;
}

static const char *sql_file_text(const char *file, struct error *err)
{
    const char *sql = embedded_text(sql_files, file);

    if (!sql)
        fail(err, "sql/%s is not built in", file);
    return sql;
}

static int note_read(void *context, int action, const char *table, const char *column,
                     const char *database, const char *view)
{
    struct reads *reads = context;

    (void)column;
    (void)view;
    if (action != SQLITE_READ)
        return SQLITE_OK;
    reads->derived |= selection_derived_bit(table);
    reads->selection |=
        reads->derived || strcmp(table, "selected_job") == 0 || strcmp(table, "selected_step") == 0;
    reads->stored_data |= !database || strcmp(database, "temp") != 0;
    return SQLITE_OK;
}

int register_reads(struct store *store)
{
    return sqlite3_set_authorizer(store->db, note_read, &store->reads);
}

/* A view that stands in for a table has no index to name. The text keeps its length. */
static const char *without_index_hints(struct arena *arena, const char *sql)
{
    static const char hint[] = "INDEXED BY ";
    char *copy = arena_printf(arena, "%s", sql);

    for (char *found = copy; (found = strstr(found, hint));)
        memset(found, ' ', strlen(hint) + strcspn(found + strlen(hint), " \n);,"));
    return copy;
}

int store_prepare_text(struct store *store, const char *sql, struct prepared *result,
                       struct error *err)
{
    EACH (prepared, store->prepared) {
        if (prepared->sql == sql) {
            *result = *prepared;
            return 0;
        }
    }
    const char *text = store->has_stand_ins ? without_index_hints(&store->arena, sql) : sql, *rest;
    store->reads = (struct reads){ 0 };
    if (sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, &result->statement,
                           &rest) != SQLITE_OK)
        return fail_store(store, err);
    *result = (struct prepared){ sql, sql + (rest - text), result->statement, store->reads };
    *LIST_ADD(&store->arena, &store->prepared) = *result;
    return 0;
}

sqlite3_stmt *store_prepare(struct store *store, const char *file, struct error *err)
{
    const char *sql = sql_file_text(file, err);
    struct prepared prepared = { 0 };

    return sql && store_prepare_text(store, sql, &prepared, err) == 0 ? prepared.statement : NULL;
}

/* Starts at the parameter's own place, where its value nearly always is. */
static const struct value *find_value(const struct binding *bindings, size_t count, size_t place,
                                      const char *name)
{
    for (size_t i = 0; name && i < count; i++)
        if (strcmp(bindings[(place + i) % count].name, name) == 0)
            return &bindings[(place + i) % count].value;
    return NULL;
}

int sql_each(struct store *store, const char *file, const struct binding *values, size_t count,
             row_handler *on_row, void *context, struct error *err)
{
    sqlite3_stmt *statement = store_prepare(store, file, err);

    if (!statement)
        return -1;
    if (count != (size_t)sqlite3_bind_parameter_count(statement))
        return fail(err, "sql/%s does not take %zu values", file, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = sqlite3_bind_parameter_name(statement, (int)i + 1);
        const struct value *value = find_value(values, count, i, name);
        if (!value)
            return fail(err, "sql/%s has no value for %s", file, name ? name : "?");
        if (store_bind(statement, (int)i + 1, *value) != SQLITE_OK)
            return fail_store(store, err);
    }
    return store_deliver(store, statement, on_row, context, err);
}

int sql_run(struct store *store, const char *file, const struct binding *values, size_t count,
            struct error *err)
{
    return sql_each(store, file, values, count, NULL, NULL, err);
}

static int take_first(void *result, const struct row *row)
{
    const bool is_integer = row->count > 0 && row->values[0].type == VALUE_INTEGER;

    *(int64_t *)result = is_integer ? row->values[0].integer : 0;
    return 1;
}

int sql_find(struct store *store, const char *file, const struct binding *values, size_t count,
             int64_t *result, struct error *err)
{
    *result = 0;
    return sql_each(store, file, values, count, take_first, result, err);
}

int sql_insert(struct store *store, const char *file, const struct binding *values, size_t count,
               int64_t *id, struct error *err)
{
    int status = sql_run(store, file, values, count, err);

    *id = sqlite3_last_insert_rowid(store->db);
    return status;
}

int sql_script(struct store *store, const char *file, struct error *err)
{
    const char *sql = sql_file_text(file, err);

    return sql ? store_execute(store, sql, err) : -1;
}
