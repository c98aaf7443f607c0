#include "store/cut.h"

#include <string.h>

enum { MOST_HELD_BYTES = 8 << 20 };

/* The place in a list of the first item that names the column, with or without a sign; or NULL. */
static const char *find_item(const char *list, const char *name)
{
    for (const char *item = list; item && *item; item += strspn(item, ",")) {
        const char *bare = item + (*item == '-');
        const size_t length = strcspn(bare, ",");
        if (length == strlen(name) && memcmp(bare, name, length) == 0)
            return item;
        item = bare + length;
    }
    return NULL;
}

static int by_place_in_list(const void *left, const void *right, void *places)
{
    const char *const *place = places;

    return COMPARE(place[((const struct top_key *)left)->column],
                   place[((const struct top_key *)right)->column]);
}

static void begin(struct cut *cut, const struct row *row)
{
    const char **places = arena_alloc(cut->arena, row->count, sizeof *places);
    struct top *top = &cut->top;

    *top = top_open(cut->arena, row->count, (size_t)cut->plan.rows);
    cut->names = arena_alloc(cut->arena, row->count + 1, sizeof *cut->names);
    cut->values = arena_alloc(cut->arena, row->count + 1, sizeof *cut->values);
    cut->rest_column = row->count;
    cut->names[row->count] = CUT_REST;
    for (size_t i = 0; i < row->count; i++) {
        const char *name = cut->names[i] = arena_printf(cut->arena, "%s", row->names[i]);
        places[i] = find_item(cut->plan.by, name);
        if (places[i])
            *LIST_ADD(cut->arena, &top->keys) = (struct top_key){ i, *places[i] == '-' };
        if (find_item(cut->plan.sums, name))
            top->folds[i] = TOP_SUM;
        else if (find_item(cut->plan.marks, name))
            top->folds[i] = TOP_ANY;
        if (strcmp(name, CUT_REST) == 0)
            cut->rest_column = i;
    }
    if (top->keys.count)
        qsort_r(top->keys.items, top->keys.count, sizeof *top->keys.items, by_place_in_list,
                (void *)places);
}

int cut_hold(void *context, const struct row *row)
{
    struct cut *cut = context;

    if (!cut->names)
        begin(cut, row);
    if (row->count != cut->top.columns)
        return 0;
    if (cut->rest_column < row->count && row->values[cut->rest_column].type == VALUE_INTEGER)
        top_add_rest(&cut->top, row->values, (size_t)row->values[cut->rest_column].integer);
    else
        top_add(&cut->top, row->values);
    return 0;
}

int cut_add(void *context, const struct row *row)
{
    struct cut *cut = context;

    if (cut->plan.rows <= 0)
        return cut->on_row(cut->context, row);
    cut_hold(cut, row);
    return cut->top.held_bytes > MOST_HELD_BYTES ? cut_flush(cut) : 0;
}

static int hand_on(struct cut *cut, const struct value *values, size_t rest_count)
{
    const size_t count = cut->top.columns + (cut->rest_column == cut->top.columns);

    memcpy(cut->values, values, cut->top.columns * sizeof *values);
    cut->values[cut->rest_column] =
        (struct value){ rest_count ? VALUE_INTEGER : VALUE_NULL, .integer = (int64_t)rest_count };
    return cut->on_row(cut->context, &(struct row){ count, cut->names, cut->values });
}

static int by_arrival(const void *left, const void *right)
{
    return COMPARE(((const struct top_row *)left)->arrival,
                   ((const struct top_row *)right)->arrival);
}

int cut_flush(struct cut *cut)
{
    struct top *top = &cut->top;
    int has_enough = 0;

    if (top->rows.count > top->keep)
        top_sort(top, top->keep);
    LIST_SORT(&top->rows, by_arrival);
    EACH (row, top->rows)
        has_enough = has_enough || hand_on(cut, row->values, 0);
    if (top->rest_count)
        has_enough = has_enough || hand_on(cut, top->rest, top->rest_count);
    top_clear(top);
    return has_enough;
}

void cut_discard(struct cut *cut)
{
    top_clear(&cut->top);
}
