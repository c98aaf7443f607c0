#include "report/table/order.h"

#include <sys/param.h>

/* A table up to this long is shown whole unless --top says otherwise. */
enum { SHORT_TABLE = 64 };

struct ordering ordering_open(struct arena *arena, const struct layout *layout)
{
    const size_t count = layout->column_count;
    struct ordering ordering = { layout, top_open(arena, 2 * count, layout->top),
                                 arena_alloc(arena, 2 * count, sizeof(struct value)),
                                 arena_alloc(arena, count, sizeof(struct cell)) };

    EACH (key, layout->order)
        *LIST_ADD(arena, &ordering.top.keys) = *key;
    for (size_t i = 0; i < count; i++)
        if (layout->view->columns[i].flags & COLUMN_SUMS) {
            ordering.top.folds[i] = TOP_SUM;
            ordering.top.folds[count + i] = TOP_ANY;
        }
    return ordering;
}

struct cut_plan ordering_cut_plan(struct arena *arena, const struct layout *layout)
{
    const size_t rows = layout->top_is_ours ? MAX(layout->top, SHORT_TABLE) : layout->top;
    struct cut_plan plan = { (int64_t)rows, "", "", "" };

    EACH (key, layout->order)
        plan.by = arena_printf(arena, "%s%s%s,", plan.by, key->descending ? "-" : "",
                               layout->view->columns[key->column].name);
    for (const struct column *column = layout->view->columns; column->name; column++) {
        if (column->flags & COLUMN_SUMS)
            plan.sums = arena_printf(arena, "%s%s,", plan.sums, column->name);
        if (column->flags & COLUMN_SUMS && column->estimated)
            plan.marks = arena_printf(arena, "%s%s,", plan.marks, column->estimated);
    }
    return plan;
}

void ordering_add(struct ordering *ordering, const struct cell *cells, size_t rest_count)
{
    const size_t count = ordering->layout->column_count;

    for (size_t i = 0; i < count; i++) {
        ordering->values[i] = cells[i].value;
        ordering->values[count + i] =
            (struct value){ VALUE_INTEGER, .integer = cells[i].estimated };
    }
    if (rest_count)
        top_add_rest(&ordering->top, ordering->values, rest_count);
    else
        top_add(&ordering->top, ordering->values);
}

void ordering_finish(struct ordering *ordering)
{
    const struct layout *layout = ordering->layout;

    if (!layout->top_is_ours || ordering->top.arrivals > SHORT_TABLE)
        top_sort(&ordering->top, layout->top);
    else if (!layout->order_is_ours)
        top_sort(&ordering->top, 0);
}

const struct cell *ordering_cells(struct ordering *ordering, const struct value *values)
{
    const size_t count = ordering->layout->column_count;

    for (size_t i = 0; i < count; i++)
        ordering->cells[i] = (struct cell){ values[i], values[count + i].integer > 0 };
    return ordering->cells;
}
