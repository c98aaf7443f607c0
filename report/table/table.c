#include "report/table/table.h"

#include <string.h>

#include "report/call/progress.h"
#include "report/table/exact.h"
#include "report/table/order.h"
#include "report/table/people.h"
#include "report/text/text.h"

#define ABSENT SIZE_MAX

/* Where a row has a column's value, and the mark of its being an estimate. */
struct place {
    size_t value, estimated;
};

struct table {
    struct layout layout;
    struct ordering ordering;
    struct people_table people;
    const char *const *names; /* of the rows that places is for */
    size_t name_count;
    struct place *places;
    size_t rest_place;
    struct cell *cells;
    size_t printed;
};

static bool is_listed(char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

const struct view *view_with_defaults(struct call *call, const struct view *view, const char *shown,
                                      const char *hidden)
{
    char **to_show = text_split(&call->arena, shown), **to_hide = text_split(&call->arena, hidden);
    struct view *copy = arena_alloc(&call->arena, 1, sizeof *copy);
    LIST(struct column) columns = { 0 };

    for (const struct column *given = view->columns; given->name; given++) {
        struct column *column = LIST_ADD(&call->arena, &columns);
        *column = *given;
        if (is_listed(to_show, column->name))
            column->flags |= COLUMN_DEFAULT;
        if (is_listed(to_hide, column->name))
            column->flags &= ~(COLUMN_DEFAULT | COLUMN_BRIEF | COLUMN_SEVERAL | COLUMN_SPARE);
    }
    *LIST_ADD(&call->arena, &columns) = (struct column){ 0 };
    *copy = *view;
    copy->columns = columns.items;
    return copy;
}

bool table_is_for_people(const struct call *call)
{
    return layout_format(call) == FORMAT_PEOPLE;
}

bool table_is_default(const struct call *call)
{
    static const char *const options[] = {
        "format", "brief", "long", "noheader", "units", "noconvert", "sort", "top",
    };

    for (size_t i = 0; i < LENGTH(options); i++)
        if (call_option(call, options[i]))
            return false;
    return table_is_for_people(call);
}

int table_open(struct call *call, const struct view *view, struct table **table)
{
    return table_open_top(call, view, 0, table);
}

int table_open_top(struct call *call, const struct view *view, size_t top, struct table **opened)
{
    struct table *table = arena_alloc(&call->arena, 1, sizeof *table);
    int status = layout_choose(call, view, top, &table->layout);

    if (!status)
        table->ordering = ordering_open(&call->arena, &table->layout);
    table->people.layout = &table->layout;
    table->places = arena_alloc(&call->arena, table->layout.column_count, sizeof *table->places);
    table->cells = arena_alloc(&call->arena, table->layout.column_count, sizeof *table->cells);
    *opened = table;
    return status;
}

bool table_uses(struct call *call, const struct table *table, const char *fields)
{
    char **names = text_split(&call->arena, fields);
    const struct column *columns = table->layout.view->columns;

    EACH (field, table->layout.fields)
        if (is_listed(names, columns[field->column].name))
            return true;
    EACH (key, table->layout.order)
        if (is_listed(names, columns[key->column].name))
            return true;
    return false;
}

static size_t place_of(const struct row *row, const char *name)
{
    for (size_t i = 0; name && i < row->count; i++)
        if (strcmp(row->names[i], name) == 0)
            return i;
    return ABSENT;
}

static void fill_cells(struct table *table, const struct row *row)
{
    bool known = row->names == table->names && row->count == table->name_count;

    for (size_t i = 0; i < table->layout.column_count; i++) {
        const struct column *column = &table->layout.view->columns[i];
        struct place *place = &table->places[i];
        if (!known)
            *place =
                (struct place){ place_of(row, column->name), place_of(row, column->estimated) };
        table->cells[i] = (struct cell){
            place->value == ABSENT ? (struct value){ VALUE_NULL } : row->values[place->value],
            place->estimated != ABSENT && value_number(&row->values[place->estimated]) > 0,
        };
    }
    if (!known)
        table->rest_place = place_of(row, CUT_REST);
    table->names = row->names;
    table->name_count = row->count;
}

/* The heading waits for the first row, so that a query that fails prints nothing. */
static void print_row(struct table *table, const struct cell *cells)
{
    bool first = table->printed++ == 0;

    progress_before_output();
    if (table->layout.format == FORMAT_PEOPLE) {
        people_row(&table->people, cells);
        return;
    }
    if (first)
        exact_begin(&table->layout);
    exact_row(&table->layout, cells, first);
}

static size_t rest_count(const struct table *table, const struct row *row)
{
    const struct value *count =
        table->rest_place == ABSENT ? NULL : &row->values[table->rest_place];

    return count && count->type == VALUE_INTEGER ? (size_t)count->integer : 0;
}

int table_add(void *context, const struct row *row)
{
    struct table *table = context;

    fill_cells(table, row);
    if (table->layout.top || table->layout.order.count)
        ordering_add(&table->ordering, table->cells, rest_count(table, row));
    else
        print_row(table, table->cells);
    return ferror_unlocked(stdout);
}

static void end_for_people(struct table *table)
{
    const struct layout *layout = &table->layout;
    const struct top *top = &table->ordering.top;

    if (top->rest_count)
        people_rest(&table->people, ordering_cells(&table->ordering, top->rest), top->rest_count);
    people_end(&table->people, false);
    if (top->rest_count && layout->top_is_ours && layout->order.count)
        notice("these are the top %zu of %zu rows by %s; --top=all shows all", layout->top,
               top->arrivals, layout->view->columns[layout->order.items[0].column].name);
}

int table_close(struct table *table)
{
    ordering_finish(&table->ordering);
    EACH (row, table->ordering.top.rows)
        print_row(table, ordering_cells(&table->ordering, row->values));
    if (table->layout.format == FORMAT_PEOPLE) {
        end_for_people(table);
    } else {
        if (!table->printed)
            exact_begin(&table->layout);
        exact_end(&table->layout);
    }
    top_clear(&table->ordering.top);
    return 0;
}

int table_fill(struct call *call, struct table *table)
{
    int status = call_query_cut(call, table->layout.view->query,
                                ordering_cut_plan(&call->arena, &table->layout), table_add, table);

    if (!status)
        return table_close(table);
    top_clear(&table->ordering.top);
    people_end(&table->people, true);
    return status;
}

int table_fetch(struct call *call, const struct table *table, struct rows *rows)
{
    return call_fetch_cut(call, table->layout.view->query,
                          ordering_cut_plan(&call->arena, &table->layout), rows);
}

size_t table_row_count(const struct table *table)
{
    return table->printed;
}

int table_print(struct call *call, const struct view *view)
{
    struct table *table;
    int status = table_open(call, view, &table);

    return status ? status : table_fill(call, table);
}
