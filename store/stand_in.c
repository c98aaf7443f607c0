/*
 * A reader may have no right to migrate an older database, and the older release may still be
 * writing to it. So the reader gets temporary tables and views, which SQLite finds before the
 * file's own: a table that the file lacks is empty, and a column that it lacks has its default.
 */
#include <string.h>

#include "store/connection.h"

struct comparison {
    struct store *current; /* an empty database of this release */
    struct store *older;
    const char *table, *columns;
    bool lacks_column;
    int status;
    struct error *err;
};

static bool older_has(const struct comparison *comparison, const char *table, const char *column)
{
    return sqlite3_table_column_metadata(comparison->older->db, "main", table, column, NULL, NULL,
                                         NULL, NULL, NULL) == SQLITE_OK;
}

static int add_column(void *context, const struct row *row)
{
    struct comparison *comparison = context;
    const char *name = row_text(row, "name");
    bool present = older_has(comparison, comparison->table, name);

    comparison->lacks_column |= !present;
    comparison->columns = arena_printf(&comparison->current->arena, "%s%s%s \"%s\"",
                                       comparison->columns, *comparison->columns ? ", " : "",
                                       present ? "" : row_text(row, "stand_in"), name);
    return 0;
}

static int widen_table(struct comparison *comparison, const char *table)
{
    comparison->table = table;
    comparison->columns = "";
    comparison->lacks_column = false;
    if (sql_each(comparison->current, "store/columns.sql", SQL_BIND({ ":table", sql_text(table) }),
                 add_column, comparison, comparison->err) != 0)
        return -1;
    if (!comparison->lacks_column)
        return 0;
    return store_execute(comparison->older,
                         arena_printf(&comparison->current->arena,
                                      "CREATE TEMP VIEW \"%s\" AS SELECT %s FROM main.\"%s\"",
                                      table, comparison->columns, table),
                         comparison->err);
}

/* Views are all made anew, since the file's own cannot see the temporary tables. */
static int stand_in_for(void *context, const struct row *row)
{
    struct comparison *comparison = context;
    const char *name = row_text(row, "name");

    if (strcmp(row_text(row, "type"), "table") == 0 && older_has(comparison, name, NULL))
        comparison->status = widen_table(comparison, name);
    else
        comparison->status =
            store_execute(comparison->older, row_text(row, "temporary"), comparison->err);
    return comparison->status;
}

int schema_stand_in(struct store *store, struct error *err)
{
    struct comparison comparison = {
        .current = store_open(":memory:", STORE_WRITE, 0, err),
        .older = store,
        .err = err,
    };

    if (!comparison.current ||
        sql_each(comparison.current, "store/objects.sql", NULL, 0, stand_in_for, &comparison, err))
        comparison.status = -1;
    store_close(comparison.current);
    store->has_stand_ins = true;
    return comparison.status;
}
