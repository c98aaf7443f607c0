#include "report/table/order.h"

#include <stdlib.h>
#include <string.h>

/* A table up to this long is shown whole unless --top says otherwise. */
enum { SHORT_TABLE = 64 };

static int compare_values(const struct value *left, const struct value *right)
{
    bool left_text = left->type == VALUE_TEXT, right_text = right->type == VALUE_TEXT;

    if (left_text || right_text)
        return left_text && right_text ? strverscmp(left->text, right->text)
                                       : left_text - right_text;
    if (left->type == VALUE_INTEGER && right->type == VALUE_INTEGER)
        return (left->integer > right->integer) - (left->integer < right->integer);
    return (value_number(left) > value_number(right)) - (value_number(left) < value_number(right));
}

/* What is unknown comes last in either direction. */
static int compare_cells(const struct layout *layout, const struct cell *left_cells,
                         const struct cell *right_cells)
{
    EACH (key, layout->order) {
        const struct value *left = &left_cells[key->column].value;
        const struct value *right = &right_cells[key->column].value;
        int order = (left->type == VALUE_NULL) - (right->type == VALUE_NULL);
        if (!order)
            order = key->descending ? compare_values(right, left) : compare_values(left, right);
        if (order)
            return order;
    }
    return 0;
}

static int compare_rows(const void *left_item, const void *right_item, void *context)
{
    const struct held_row *left = left_item, *right = right_item;
    const struct ordering *ordering = context;
    int order = compare_cells(ordering->layout, left->cells, right->cells);

    return order ? order : (left->arrival > right->arrival) - (left->arrival < right->arrival);
}

static struct value add_values(const struct value *sum, const struct value *value)
{
    int64_t whole;

    if (sum->type == VALUE_NULL || value->type == VALUE_NULL || value->type == VALUE_TEXT)
        return (struct value){ .type = VALUE_NULL };
    if (sum->type == VALUE_INTEGER && value->type == VALUE_INTEGER &&
        !__builtin_add_overflow(sum->integer, value->integer, &whole))
        return (struct value){ .type = VALUE_INTEGER, .integer = whole };
    return (struct value){ .type = VALUE_REAL, .real = value_number(sum) + value_number(value) };
}

static void leave_out(struct ordering *ordering, const struct cell *cells)
{
    const struct layout *layout = ordering->layout;

    if (!ordering->rest)
        ordering->rest = arena_alloc(ordering->arena, layout->column_count, sizeof(struct cell));
    for (size_t i = 0; i < layout->column_count; i++) {
        struct cell *sum = &ordering->rest[i];
        if (!(layout->view->columns[i].flags & COLUMN_SUMS))
            continue;
        if (!ordering->rest_count)
            sum->value.type = VALUE_INTEGER;
        sum->value = add_values(&sum->value, &cells[i].value);
        sum->estimated |= cells[i].estimated;
    }
    ordering->rest_count++;
}

static void sort_and_cut(struct ordering *ordering, size_t keep)
{
    if (ordering->rows.count)
        qsort_r(ordering->rows.items, ordering->rows.count, sizeof(struct held_row), compare_rows,
                ordering);
    while (keep && ordering->rows.count > keep) {
        struct cell *cells = ordering->rows.items[--ordering->rows.count].cells;
        leave_out(ordering, cells);
        free(cells);
    }
}

static struct cell *copy_cells(const struct cell *cells, size_t count)
{
    size_t size = count * sizeof *cells;

    for (size_t i = 0; i < count; i++)
        if (cells[i].value.type == VALUE_TEXT)
            size += strlen(cells[i].value.text) + 1;
    struct cell *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    char *text = mempcpy(copy, cells, count * sizeof *cells);
    for (size_t i = 0; i < count; i++)
        if (cells[i].value.type == VALUE_TEXT) {
            copy[i].value.text = text;
            text = stpcpy(text, cells[i].value.text) + 1;
        }
    return copy;
}

void ordering_add(struct ordering *ordering, const struct cell *cells)
{
    const struct layout *layout = ordering->layout;
    size_t top = layout->top;

    ordering->arrivals++;
    /* After a cut the first rows are sorted, and most later ones lose to the last of those. */
    if (ordering->rest_count &&
        compare_cells(layout, cells, ordering->rows.items[top - 1].cells) >= 0) {
        leave_out(ordering, cells);
        return;
    }
    *LIST_ADD(ordering->arena, &ordering->rows) =
        (struct held_row){ ordering->arrivals, copy_cells(cells, layout->column_count) };
    if (top && ordering->rows.count > 2 * top + SHORT_TABLE)
        sort_and_cut(ordering, top);
}

void ordering_finish(struct ordering *ordering)
{
    const struct layout *layout = ordering->layout;

    if (!layout->top_is_ours || ordering->arrivals > SHORT_TABLE)
        sort_and_cut(ordering, layout->top);
    else if (!layout->order_is_ours)
        sort_and_cut(ordering, 0);
}

void ordering_free(struct ordering *ordering)
{
    EACH (row, ordering->rows)
        free(row->cells);
}
