/*
 * A field that its query lacks is shown as unknown, as it must be when an older server answers. So
 * only this test notices a misspelt one.
 */
#include "report/cli/command.h"
#include "report/table/table.h"
#include "store/connection.h"
#include "tests/support/database.h"
#include "tests/support/unit.h"

/* The query's statement that gives rows. */
static sqlite3_stmt *statement_of(struct store *store, const char *query)
{
    const char *sql =
        embedded_text(sql_files, arena_printf(&store->arena, "queries/%s.sql", query));
    struct prepared prepared = { 0 };
    struct error err = { "" };

    assert_non_null(sql);
    store_query(store, &(struct query){ query }, &(struct caller){ 0 }, &err);
    assert_string_equal(err.text, "");
    for (; *sql && sqlite3_column_count(prepared.statement) == 0; sql = prepared.rest)
        assert_int_equal(store_prepare_text(store, sql, &prepared, &err), 0);
    return prepared.statement;
}

static bool gives(sqlite3_stmt *statement, const char *name)
{
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        if (strcmp(sqlite3_column_name(statement, i), name) == 0)
            return true;
    return false;
}

/* Lists the names that the query lacks, unless it gives none: then the command makes the rows. */
static const char *lacking(struct store *store, const struct view *view)
{
    sqlite3_stmt *statement = statement_of(store, view->query);
    const char *list = "";
    size_t given = 0;

    /* A query that serves several keys calls its first column so. */
    for (const struct column *column = view->columns + gives(statement, "Key"); column->name;
         column++) {
        const char *const names[] = { column->name, column->estimated };
        given += gives(statement, column->name);
        for (size_t i = 0; i < LENGTH(names); i++)
            if (names[i] && !(column->flags & COLUMN_ADDED) && !gives(statement, names[i]))
                list = arena_printf(&store->arena, "%s%s: %s\n", list, view->title, names[i]);
    }
    return given ? list : "";
}

static void each_query_gives_the_fields_of_its_view(void **state)
{
    struct store *store = open_empty_store();
    const char *list = "";

    for (const struct command *const *command = commands; *command; command++)
        for (const struct view *const *view = (*command)->views; view && *view; view++)
            if ((*view)->query)
                list = arena_printf(&store->arena, "%s%s", list, lacking(store, *view));
    assert_string_equal(list, "");
    store_close(store);
}

static void a_misspelt_field_is_noticed(void **state)
{
    static const struct column columns[] = { { "Rank" }, { "MPItime" }, { 0 } };
    struct store *store = open_empty_store();

    assert_string_equal(lacking(store, &(struct view){ "v", "ranks", columns }), "v: MPItime\n");
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_query_gives_the_fields_of_its_view),
        cmocka_unit_test(a_misspelt_field_is_noticed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
