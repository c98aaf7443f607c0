#include "report/page/data.h"

#include <math.h>
#include <string.h>

#include "report/cli/command.h"
#include "report/text/text.h"
#include "report/text/units.h"

enum { LONGEST_TEXT = 512 };

/* The keys of FORMATS in assets/format.js. */
static const char *const TYPE_NAMES[] = {
    [COLUMN_TEXT] = "text",   [COLUMN_INTEGER] = "integer", [COLUMN_COUNT] = "count",
    [COLUMN_BYTES] = "bytes", [COLUMN_SECONDS] = "seconds", [COLUMN_PERCENT] = "percent",
    [COLUMN_REAL] = "real",   [COLUMN_MOMENT] = "text",     [COLUMN_ELAPSED] = "elapsed",
};

json_t *data_number(double number)
{
    if (!isfinite(number))
        return json_null();
    return number == floor(number) && fabs(number) < 0x1p63 ? json_integer((json_int_t)number)
                                                            : json_real(number);
}

static json_t *text_within(const char *text, size_t width)
{
    struct arena arena = { 0 };

    if (!text)
        return json_null();
    char *joined = arena_printf(&arena, "%s", text);
    for (char *end = joined; (end = strchr(end, '\n'));)
        *end = ' ';
    char *inert = text_inert(&arena, joined);
    text_cut(inert, width);
    json_t *json = json_string(inert);
    arena_free(&arena);
    return json;
}

json_t *data_text(const char *text)
{
    return text_within(text, SIZE_MAX);
}

static const struct column *column_of(const char *query, const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        for (const struct view *const *view = (*command)->views; view && *view; view++)
            for (const struct column *column = (*view)->columns; column->name; column++)
                if (strcmp((*view)->query ? (*view)->query : (*view)->title, query) == 0 &&
                    strcmp(column->name, name) == 0)
                    return column;
    return NULL;
}

static void add_field(struct data_table *table, const char *name, const struct column *column)
{
    EACH (field, table->fields)
        if (strcmp(field->name, name) == 0)
            return;
    *LIST_ADD(&table->call->arena, &table->fields) = (struct data_field){ name, column };
    json_array_append_new(json_object_get(table->json, "names"), json_string(name));
    if (column)
        json_object_set_new(json_object_get(table->json, "fields"), name,
                            json_pack("{ss ss ss*}", "type", TYPE_NAMES[column->type], "help",
                                      column->help, "estimated", column->estimated));
    if (column && column->estimated)
        add_field(table, column->estimated, column_of(table->query, column->estimated));
}

struct data_table *data_table_start(struct call *call, json_t *parent, const char *key,
                                    const char *query, const char *fields, size_t most_rows)
{
    struct data_table *table = arena_alloc(&call->arena, 1, sizeof *table);

    *table = (struct data_table){ call, query, most_rows,
                                  .json = json_pack("{s[] s{} s[] si}", "names", "fields", "rows",
                                                    "total", 0) };
    json_object_set_new(parent, key, table->json);
    for (char **name = text_split(&call->arena, fields); *name; name++)
        add_field(table, *name, column_of(query, *name));
    return table;
}

struct data_table *data_table_of_view(struct call *call, json_t *parent, const char *key,
                                      const struct view *view, size_t most_rows)
{
    struct data_table *table = data_table_start(call, parent, key, "", "", most_rows);

    for (const struct column *column = view->columns; column->name; column++)
        add_field(table, column->name, column);
    return table;
}

static json_t *cell_of(const struct data_field *field, const struct value *value)
{
    if (value->type == VALUE_NULL)
        return json_null();
    if (field->column && field->column->type == COLUMN_MOMENT)
        return data_text(format_moment(value_number(value)).text);
    if (value->type != VALUE_TEXT)
        return data_number(value_number(value));
    /* A sum past 2^63 comes as its digits. */
    if (field->column && field->column->type != COLUMN_TEXT)
        return data_number(strtod(value->text, NULL));
    return text_within(value->text, LONGEST_TEXT);
}

/* Whether the row belongs in the table. If that is full, its lightest row makes way. */
static bool make_room(struct data_table *table, const struct row *row)
{
    const bool is_full = table->total > table->most_rows;

    if (!table->weigh)
        return !is_full;
    const double weight = fmax(table->weigh(row), -INFINITY); /* NaN weighs least */
    if (is_full) {
        double *lightest = &table->weights.items[table->lightest];
        if (weight <= *lightest)
            return false;
        json_array_remove(json_object_get(table->json, "rows"), table->lightest);
        memmove(lightest, lightest + 1, (--table->weights.count - table->lightest) * sizeof weight);
    }
    *LIST_ADD(&table->call->arena, &table->weights) = weight;
    table->lightest = 0;
    for (size_t i = 0; table->total >= table->most_rows && i < table->weights.count; i++)
        if (table->weights.items[i] <= table->weights.items[table->lightest])
            table->lightest = i;
    return true;
}

int data_table_add(void *context, const struct row *row)
{
    struct data_table *table = context;

    json_integer_set(json_object_get(table->json, "total"), (json_int_t)++table->total);
    if (!make_room(table, row))
        return 0;
    json_t *cells = json_array();
    EACH (field, table->fields)
        json_array_append_new(cells, cell_of(field, row_value(row, field->name)));
    json_array_append_new(json_object_get(table->json, "rows"), cells);
    return 0;
}

int data_query(struct call *call, json_t *parent, const char *key, const char *query,
               const char *fields, size_t most_rows)
{
    return call_query(call, query, data_table_add,
                      data_table_start(call, parent, key, query, fields, most_rows));
}
