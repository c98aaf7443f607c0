#include "report/table/people.h"

#include <inttypes.h>
#include <libsmartcols.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "report/table/as_sacct.h"
#include "report/text/text.h"
#include "report/text/units.h"

/* Widths are settled a page at a time, so that memory does not grow with the table. */
enum { PAGE_ROWS = 5000 };
/* Text shrinks to READABLE_WIDTH before a spare field is dropped, and never below LEAST_WIDTH. */
enum { READABLE_WIDTH = 14, LEAST_WIDTH = 7 };

static const struct column *column_of(const struct people_table *table, size_t field)
{
    return &table->layout->view->columns[table->layout->fields.items[field].column];
}

static struct figure format_number(const struct layout *layout, const struct column *column,
                                   const struct value *value)
{
    const enum column_type type = column->type;
    double number = value_number(value);

    if (column->flags & COLUMN_AS_SACCT)
        return format_as_sacct(layout, column, number);
    if (type == COLUMN_BYTES && layout->unit)
        return format_bytes_in(number, layout->unit);
    if (type == COLUMN_BYTES && layout->convert)
        return format_bytes(number);
    if (type == COLUMN_COUNT && layout->convert)
        return format_count(number);
    if (type == COLUMN_SECONDS && layout->convert)
        return format_seconds(number);
    if (type == COLUMN_PERCENT)
        return format_percent(number);
    if (type == COLUMN_REAL)
        return format_real(number);
    if (type == COLUMN_MOMENT)
        return format_moment(number);
    if (type == COLUMN_ELAPSED)
        return format_elapsed(number);
    if (value->type != VALUE_INTEGER)
        return format_exact(number);

    struct figure whole;
    snprintf(whole.text, sizeof whole.text, "%" PRId64, value->integer);
    return whole;
}

static char *cell_text(struct people_table *table, size_t field, const struct cell *cells)
{
    const struct cell *cell = &cells[table->layout->fields.items[field].column];
    enum column_type type = column_of(table, field)->type;

    if (cell->value.type == VALUE_TEXT)
        return text_inert(&table->arena, cell->value.text);
    if (cell->value.type == VALUE_NULL)
        return text_inert(&table->arena, type == COLUMN_TEXT ? "" : "-");
    struct figure figure = format_number(table->layout, column_of(table, field), &cell->value);
    bool estimated = cell->estimated && value_number(&cell->value) != 0;
    bool plus = column_of(table, field)->flags & COLUMN_SIGNED && value_number(&cell->value) > 0;
    return text_inert(&table->arena, arena_printf(&table->arena, "%s%s%s", estimated ? "~" : "",
                                                  plus ? "+" : "", figure.text));
}

/* The table's width if text that may be cut were cut to limit. */
static size_t width_within(const struct people_table *table, size_t limit, bool cut)
{
    size_t total = 0;

    for (size_t i = 0; i < table->layout->fields.count; i++) {
        const struct column *column = column_of(table, i);
        size_t width = table->widths[i];
        if (column->flags & COLUMN_SHRINKS)
            width = MIN(width, MAX(limit, strlen(column->name)));
        if (cut)
            table->widths[i] = width;
        total += width ? width + (total > 0) : 0;
    }
    return total;
}

static void fit_screen(struct people_table *table)
{
    size_t screen = text_screen_width();
    size_t limit = screen;

    for (size_t i = table->layout->fields.count; i-- > 0 && !table->begun;)
        if (column_of(table, i)->flags & COLUMN_SPARE &&
            width_within(table, READABLE_WIDTH, false) > screen)
            table->widths[i] = 0;
    while (limit > LEAST_WIDTH && width_within(table, limit, false) > screen)
        limit--;
    width_within(table, limit, true);
}

static void settle_widths(struct people_table *table)
{
    const struct layout *layout = table->layout;
    size_t count = layout->fields.count;

    if (!table->widths && !(table->widths = calloc(count, sizeof *table->widths)))
        abort();
    for (size_t i = 0; i < count; i++) {
        if (!table->begun)
            table->widths[i] = strlen(column_of(table, i)->name);
        for (size_t text = i; table->widths[i] && text < table->texts.count; text += count)
            table->widths[i] = MAX(table->widths[i], text_width(table->texts.items[text]));
        if (layout->fields.items[i].width)
            table->widths[i] = (size_t)abs(layout->fields.items[i].width);
    }
    if (layout->fit_screen)
        fit_screen(table);
}

static void add_line(const struct people_table *table, struct libscols_table *out, char **texts)
{
    struct libscols_line *line = scols_table_new_line(out, NULL);
    size_t shown = 0;

    for (size_t i = 0; i < table->layout->fields.count; i++) {
        if (!table->widths[i])
            continue;
        if (column_of(table, i)->flags & COLUMN_KEEPS_END)
            text_cut_middle(texts[i], table->widths[i]);
        else
            text_cut(texts[i], table->widths[i]);
        scols_line_set_data(line, shown++, texts[i]);
    }
}

static void add_heading(struct people_table *table, struct libscols_table *out)
{
    size_t count = table->layout->fields.count;
    char **names = arena_alloc(&table->arena, count, sizeof *names);
    char **rules = arena_alloc(&table->arena, count, sizeof *rules);

    for (size_t i = 0; i < count; i++) {
        names[i] = arena_text(&table->arena, column_of(table, i)->name, table->widths[i]);
        rules[i] =
            memset(arena_alloc(&table->arena, table->widths[i] + 1, 1), '-', table->widths[i]);
    }
    add_line(table, out, names);
    add_line(table, out, rules);
}

static void print_page(struct people_table *table)
{
    const struct layout *layout = table->layout;
    struct libscols_table *out = scols_new_table();

    settle_widths(table);
    scols_table_set_termforce(out, SCOLS_TERMFORCE_NEVER);
    scols_table_enable_noheadings(out, 1);
    scols_table_enable_noencoding(out, 1);
    for (size_t i = 0; i < layout->fields.count; i++) {
        int asked = layout->fields.items[i].width;
        bool right = asked ? asked > 0 : column_of(table, i)->type != COLUMN_TEXT;
        if (table->widths[i])
            scols_table_new_column(out, "", (double)table->widths[i], right ? SCOLS_FL_RIGHT : 0);
    }
    if (layout->heading && !table->begun)
        add_heading(table, out);
    for (size_t first = 0; first < table->texts.count; first += layout->fields.count)
        add_line(table, out, &table->texts.items[first]);
    scols_print_table(out);
    scols_unref_table(out);

    table->begun = true;
    arena_free(&table->arena);
    memset(&table->texts, 0, sizeof table->texts);
}

void people_row(struct people_table *table, const struct cell *cells)
{
    if (table->texts.count == PAGE_ROWS * table->layout->fields.count)
        print_page(table);
    for (size_t i = 0; i < table->layout->fields.count; i++) {
        char *text = cell_text(table, i, cells);
        *LIST_ADD(&table->arena, &table->texts) = text;
    }
}

void people_rest(struct people_table *table, const struct cell *sums, size_t count)
{
    char *label = arena_printf(&table->arena, "(%zu more)", count);

    for (size_t i = 0; i < table->layout->fields.count; i++) {
        char *text = label ? label : text_inert(&table->arena, "");
        if (column_of(table, i)->flags & COLUMN_SUMS)
            text = cell_text(table, i, sums);
        else
            label = NULL;
        *LIST_ADD(&table->arena, &table->texts) = text;
    }
}

void people_end(struct people_table *table, bool discard)
{
    if (!discard && (table->texts.count || (table->layout->heading && !table->begun)))
        print_page(table);
    arena_free(&table->arena);
    free(table->widths);
}
