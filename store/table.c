/* Presents each struct bundle_table to SQLite as a virtual table whose arguments are hidden
 * columns. */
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
    bool has_more; /* than is in rows.cells */
    sqlite3_int64 row_id;
};

void cell_value(struct table_rows *rows, struct value value)
{
    *LIST_ADD(&rows->cache_arena, &rows->cells) = value;
}

void cell_count(struct table_rows *rows, uint64_t count)
{
    cell_value(rows, sql_count(count));
}

void cell_key(struct table_rows *rows, uint64_t key)
{
    cell_value(rows, sql_integer((int64_t)key));
}

void cell_seconds(struct table_rows *rows, uint64_t nanoseconds)
{
    cell_value(rows, sql_seconds(nanoseconds));
}

void cell_text(struct table_rows *rows, const char *text)
{
    cell_value(rows, sql_text(text));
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

int table_fill_by_rank(struct table_rows *rows,
                       void (*fill_rank)(struct table_rows *, const struct rank_record *))
{
    if (rows->turn >= rows->bundle.ranks.count)
        return 0;
    fill_rank(rows, &rows->bundle.ranks.items[rows->turn]);
    return TABLE_MORE;
}

int64_t table_integer_argument(const struct table_rows *rows, int place)
{
    return rows->arguments[place].type == VALUE_INTEGER ? rows->arguments[place].integer : 0;
}

const char *table_text_argument(const struct table_rows *rows, int place)
{
    return rows->arguments[place].type == VALUE_TEXT ? rows->arguments[place].text : NULL;
}

static int connect_table(sqlite3 *db, void *registration, int argc, const char *const *argv,
                         sqlite3_vtab **made, char **message)
{
    const struct registration *of = registration;
    struct arena *arena = &of->store->arena;
    const char *hidden = "bundle_id HIDDEN";

    (void)argc, (void)argv, (void)message;
    for (int i = 0; i < of->table->arguments; i++)
        hidden = arena_printf(arena, "%s, argument_%d HIDDEN", hidden, i);
    int result = sqlite3_declare_vtab(
        db, arena_printf(arena, "CREATE TABLE x(%s, %s)", hidden, of->table->columns));
    if (result != SQLITE_OK)
        return result;
    struct virtual_table *table = arena_alloc(arena, 1, sizeof *table);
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

static int require_arguments(sqlite3_vtab *table, sqlite3_index_info *plan)
{
    const int hidden = 1 + ((struct virtual_table *)table)->of.table->arguments;
    unsigned missing = (1u << hidden) - 1;

    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *constraint = &plan->aConstraint[i];
        const int column = constraint->iColumn;
        if (column >= 0 && column < hidden && missing & 1u << column && constraint->usable &&
            constraint->op == SQLITE_INDEX_CONSTRAINT_EQ) {
            plan->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){ column + 1, true };
            missing &= ~(1u << column);
        }
    }
    plan->estimatedCost = 1000;
    plan->estimatedRows = 100;
    return missing ? SQLITE_CONSTRAINT : SQLITE_OK;
}

static const struct bundle_table *table_of(const struct cursor *cursor)
{
    return ((const struct virtual_table *)cursor->base.pVtab)->of.table;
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

    if (table_of(cursor)->release)
        table_of(cursor)->release(&cursor->rows);
    bundle_free(&cursor->rows.bundle);
    arena_free(&cursor->rows.turn_arena);
    arena_free(&cursor->rows.cache_arena);
    free(cursor);
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base)
{
    const struct cursor *cursor = (struct cursor *)base;

    return cursor->first_cell + ((struct virtual_table *)base->pVtab)->columns >
           cursor->rows.cells.count;
}

static int fail_cursor(struct cursor *cursor, const struct error *err)
{
    sqlite3_free(cursor->base.pVtab->zErrMsg);
    cursor->base.pVtab->zErrMsg = sqlite3_mprintf("%s", err->text);
    return SQLITE_ERROR;
}

static int fill_if_empty(struct cursor *cursor)
{
    struct table_rows *rows = &cursor->rows;
    struct error err;

    for (; cursor->has_more && at_end(&cursor->base); rows->turn++) {
        cursor->first_cell = rows->cells.count = 0;
        arena_free(&rows->turn_arena);
        const int status = table_of(cursor)->fill(rows, &err);
        if (status < 0)
            return fail_cursor(cursor, &err);
        cursor->has_more = status == TABLE_MORE;
    }
    return SQLITE_OK;
}

static struct value copy_argument(struct arena *arena, sqlite3_value *value)
{
    if (sqlite3_value_type(value) == SQLITE_INTEGER)
        return sql_integer(sqlite3_value_int64(value));

    const char *text = (const char *)sqlite3_value_text(value);
    return sql_text(text ? arena_printf(arena, "%s", text) : NULL);
}

static int start_rows(sqlite3_vtab_cursor *base, int plan, const char *plan_text, int argc,
                      sqlite3_value **argv)
{
    struct cursor *cursor = (struct cursor *)base;
    struct table_rows *rows = &cursor->rows;
    struct error err;

    (void)plan, (void)plan_text;
    bundle_free(&rows->bundle);
    cursor->first_cell = rows->cells.count = rows->turn = 0;
    cursor->row_id = rows->world_id = 0;
    rows->bundle_id = sqlite3_value_int64(argv[0]);
    const unsigned sections = table_of(cursor)->sections;
    const int status = sections ? store_read_bundle(rows->store, rows->bundle_id,
                                                    sections | SECTION_FACTS, &rows->bundle, &err)
                                : 0;
    if (status < 0)
        return fail_cursor(cursor, &err);
    for (int i = 1; i < argc; i++)
        rows->arguments[i - 1] = copy_argument(&rows->bundle.arena, argv[i]);
    cursor->has_more = status == 0;
    return fill_if_empty(cursor);
}

static int next_row(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;

    cursor->first_cell += ((struct virtual_table *)base->pVtab)->columns;
    cursor->row_id++;
    return fill_if_empty(cursor);
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    const int hidden = 1 + table_of(cursor)->arguments;
    struct value value = sql_integer(cursor->rows.bundle_id);

    if (column >= hidden)
        value = cursor->rows.cells.items[cursor->first_cell + (size_t)(column - hidden)];
    else if (column > 0)
        value = cursor->rows.arguments[column - 1];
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
    *id = ((struct cursor *)base)->row_id;
    return SQLITE_OK;
}

int register_tables(struct store *store)
{
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xBestIndex = require_arguments,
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
