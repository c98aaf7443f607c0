/* Presents each struct bundle_table to SQLite as a virtual table with one hidden argument. */
#include "store/table.h"

#include "store/connection.h"
#include "store/load.h"

#define ENTRY(name) extern const struct bundle_table bundle_table_##name;
#include "store/tables.def"
#undef ENTRY

struct registration {
    struct store *store;
    const struct bundle_table *table;
};

struct virtual_table {
    sqlite3_vtab base;
    struct registration of;
    size_t columns;
};

struct cursor {
    sqlite3_vtab_cursor base;
    struct table_rows rows;
    size_t first_cell;
};

static void add_cell(struct table_rows *rows, struct value value)
{
    *LIST_ADD(&rows->cache_arena, &rows->cells) = value;
}

void cell_count(struct table_rows *rows, uint64_t count)
{
    add_cell(rows, sql_count(count));
}

void cell_key(struct table_rows *rows, uint64_t key)
{
    add_cell(rows, sql_integer((int64_t)key));
}

void cell_seconds(struct table_rows *rows, uint64_t nanoseconds)
{
    add_cell(rows, sql_seconds(nanoseconds));
}

void cell_text(struct table_rows *rows, const char *text)
{
    add_cell(rows, sql_text(text));
}

uint64_t table_world_id(struct table_rows *rows, const struct rank_record *rank)
{
    struct error ignored;

    if (!rows->world_id || rows->world_key != rank->world) {
        rows->world_key = rank->world;
        sql_find(rows->store, "store/world_of_bundle.sql",
                 SQL_BIND({ ":bundle", sql_integer(rows->bundle_id) },
                          { ":key", world_key(&rows->bundle, rank) }),
                 &rows->world_id, &ignored);
    }
    return rows->world_id ? (uint64_t)rows->world_id : UNKNOWN;
}

static int connect_table(sqlite3 *db, void *registration, int argc, const char *const *argv,
                         sqlite3_vtab **made, char **message)
{
    const struct registration *of = registration;
    char *schema = sqlite3_mprintf("CREATE TABLE x(bundle_id HIDDEN, %s)", of->table->columns);
    int result = schema ? sqlite3_declare_vtab(db, schema) : SQLITE_NOMEM;

    (void)argc, (void)argv, (void)message;
    sqlite3_free(schema);
    if (result != SQLITE_OK)
        return result;
    struct virtual_table *table = arena_alloc(&of->store->arena, 1, sizeof *table);
    *table = (struct virtual_table){ .of = *of, .columns = 1 };
    for (const char *character = of->table->columns; *character; character++)
        table->columns += *character == ',';
    *made = &table->base;
    return SQLITE_OK;
}

static int disconnect_table(sqlite3_vtab *table)
{
    (void)table;
    return SQLITE_OK;
}

static int require_bundle_id(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    (void)table;
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        if (constraint->iColumn == 0 && constraint->usable &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ) {
            plan->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){ 1, true };
            plan->estimatedCost = 1000;
            plan->estimatedRows = 100;
            return SQLITE_OK;
        }
    }
    return SQLITE_CONSTRAINT;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **made)
{
    struct cursor *cursor = calloc(1, sizeof *cursor);

    if (!cursor)
        return SQLITE_NOMEM;
    cursor->rows.store = ((struct virtual_table *)table)->of.store;
    *made = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;

    bundle_free(&cursor->rows.bundle);
    arena_free(&cursor->rows.cache_arena);
    free(cursor);
    return SQLITE_OK;
}

static int start_rows(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int argc,
                      sqlite3_value **argv)
{
    struct cursor *cursor = (struct cursor *)base;
    const struct bundle_table *table = ((struct virtual_table *)base->pVtab)->of.table;
    struct table_rows *rows = &cursor->rows;
    struct error err;

    (void)plan, (void)plan_text, (void)argc;
    bundle_free(&rows->bundle);
    cursor->first_cell = rows->cells.count = 0;
    rows->world_id = 0;
    rows->bundle_id = sqlite3_value_int64(argv[0]);
    int status = store_read_bundle(rows->store, rows->bundle_id, table->sections | SECTION_FACTS,
                                   &rows->bundle, &err);
    if (status > 0 || (status == 0 && table->fill(rows, &err) == 0))
        return SQLITE_OK;
    sqlite3_free(base->pVtab->zErrMsg);
    base->pVtab->zErrMsg = sqlite3_mprintf("%s", err.text);
    return SQLITE_ERROR;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    ((struct cursor *)base)->first_cell += ((struct virtual_table *)base->pVtab)->columns;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct cursor *cursor = (struct cursor *)base;

    return cursor->first_cell + ((struct virtual_table *)base->pVtab)->columns >
           cursor->rows.cells.count;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    struct value value = column == 0 ? sql_integer(cursor->rows.bundle_id)
                                     : cursor->rows.cells.items[cursor->first_cell + column - 1];

    if (value.type == VALUE_INTEGER)
        sqlite3_result_int64(context, value.integer);
    else if (value.type == VALUE_REAL)
        sqlite3_result_double(context, value.real);
    else if (value.type == VALUE_TEXT) /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        sqlite3_result_text(context, value.text, -1, SQLITE_TRANSIENT);
    return SQLITE_OK;
}

static int read_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id)
{
    *id = (sqlite3_int64)((struct cursor *)base)->first_cell;
    return SQLITE_OK;
}

int register_tables(struct store *store)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = require_bundle_id,
        .xDisconnect = disconnect_table,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start_rows,
        .xNext = next_row,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_row_id,
    };
    static const struct {
        const char *name;
        const struct bundle_table *table;
    } tables[] = {
#define ENTRY(name) { "bundle_" #name, &bundle_table_##name },
#include "store/tables.def"
#undef ENTRY
    };
    int result = SQLITE_OK;

    for (size_t i = 0; i < LENGTH(tables) && result == SQLITE_OK; i++) {
        struct registration *registration = arena_alloc(&store->arena, 1, sizeof *registration);
        *registration = (struct registration){ store, tables[i].table };
        result = sqlite3_create_module(store->db, tables[i].name, &module, registration);
    }
    return result;
}
