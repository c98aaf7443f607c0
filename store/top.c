#include "store/top.h"

#include <string.h>

/* Rows are sorted and cut whenever there are twice as many as those wanted and these spare ones. */
enum { SLACK_ROWS = 32 };

struct top top_open(struct arena *arena, size_t columns, size_t keep)
{
    return (struct top){ arena, columns, .keep = keep,
                         .folds = arena_alloc(arena, columns, sizeof(enum top_fold)),
                         .rest = arena_alloc(arena, columns, sizeof(struct value)) };
}

/* 0 for what is no number. */
static double number_of(const struct value *value)
{
    if (value->type == VALUE_INTEGER)
        return (double)value->integer;
    return value->type == VALUE_REAL ? value->real : 0;
}

static int compare_values(const struct value *left, const struct value *right)
{
    const bool left_text = left->type == VALUE_TEXT, right_text = right->type == VALUE_TEXT;

    if (left->type == VALUE_INTEGER && right->type == VALUE_INTEGER)
        return COMPARE(left->integer, right->integer);
    if (left_text || right_text)
        return left_text && right_text ? strverscmp(left->text, right->text)
                                       : left_text - right_text;
    return COMPARE(number_of(left), number_of(right));
}

static int compare_keys(const struct top *top, const struct value *left_values,
                        const struct value *right_values)
{
    EACH (key, top->keys) {
        const struct value *left = &left_values[key->column], *right = &right_values[key->column];
        int order = (left->type == VALUE_NULL) - (right->type == VALUE_NULL);
        if (!order)
            order = key->descending ? compare_values(right, left) : compare_values(left, right);
        if (order)
            return order;
    }
    return 0;
}

static int compare_rows(const void *left_item, const void *right_item, void *top)
{
    const struct top_row *left = left_item, *right = right_item;
    const int order = compare_keys(top, left->values, right->values);

    return order ? order : COMPARE(left->arrival, right->arrival);
}

static void add_value(struct value *sum, const struct value *value)
{
    int64_t whole;

    if (sum->type == VALUE_INTEGER && value->type == VALUE_INTEGER &&
        !__builtin_add_overflow(sum->integer, value->integer, &whole))
        sum->integer = whole;
    else if (sum->type == VALUE_NULL || value->type == VALUE_NULL || value->type == VALUE_TEXT)
        *sum = (struct value){ .type = VALUE_NULL };
    else
        *sum = (struct value){ .type = VALUE_REAL, .real = number_of(sum) + number_of(value) };
}

static void leave_out(struct top *top, const struct value *values, size_t count)
{
    for (size_t i = 0; i < top->columns; i++) {
        if (top->folds[i] == TOP_NOTHING)
            continue;
        if (!top->rest_count)
            top->rest[i] = (struct value){ .type = VALUE_INTEGER };
        if (top->folds[i] == TOP_SUM)
            add_value(&top->rest[i], &values[i]);
        else
            top->rest[i].integer |= number_of(&values[i]) > 0;
    }
    top->rest_count += count;
}

void top_add_rest(struct top *top, const struct value *values, size_t count)
{
    top->arrivals += count;
    leave_out(top, values, count);
}

void top_sort(struct top *top, size_t keep)
{
    if (top->rows.count)
        qsort_r(top->rows.items, top->rows.count, sizeof *top->rows.items, compare_rows, top);
    while (keep && top->rows.count > keep) {
        const struct top_row *row = &top->rows.items[--top->rows.count];
        leave_out(top, row->values, 1);
        top->held_bytes -= row->bytes;
        free(row->values);
    }
}

static struct top_row copy_row(const struct top *top, const struct value *values)
{
    size_t bytes = top->columns * sizeof *values;

    for (size_t i = 0; i < top->columns; i++)
        if (values[i].type == VALUE_TEXT)
            bytes += strlen(values[i].text) + 1;
    struct value *copy = malloc(bytes ? bytes : 1);
    if (!copy)
        abort();
    char *text = mempcpy(copy, values, top->columns * sizeof *values);
    for (size_t i = 0; i < top->columns; i++)
        if (values[i].type == VALUE_TEXT) {
            copy[i].text = text;
            text = stpcpy(text, values[i].text) + 1;
        }
    return (struct top_row){ top->arrivals, bytes, copy };
}

void top_add(struct top *top, const struct value *values)
{
    top->arrivals++;
    /* Most rows lose to the last of those that the latest cut has kept. */
    if (top->has_cut && compare_keys(top, values, top->rows.items[top->keep - 1].values) >= 0) {
        leave_out(top, values, 1);
        return;
    }

    const struct top_row row = copy_row(top, values);
    *LIST_ADD(top->arena, &top->rows) = row;
    top->held_bytes += row.bytes;
    if (top->keep && top->rows.count / 2 > top->keep + SLACK_ROWS) {
        top_sort(top, top->keep);
        top->has_cut = true;
    }
}

void top_clear(struct top *top)
{
    EACH (row, top->rows)
        free(row->values);
    top->rows.count = top->held_bytes = top->arrivals = top->rest_count = 0;
    top->has_cut = false;
}
