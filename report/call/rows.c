#include "report/call/rows.h"

#include <math.h>

static const char *const *copy_names(struct arena *arena, const struct row *row)
{
    const char **names = arena_alloc(arena, row->count, sizeof *names);

    for (size_t i = 0; i < row->count; i++)
        names[i] = arena_printf(arena, "%s", row->names[i]);
    return names;
}

void rows_add(struct arena *arena, struct rows *rows, const struct row *row)
{
    const char *const *names = rows->count ? rows->items[0].names : copy_names(arena, row);
    struct value *values = arena_alloc(arena, row->count, sizeof *values);

    for (size_t i = 0; i < row->count; i++) {
        values[i] = row->values[i];
        if (values[i].type == VALUE_TEXT)
            values[i].text = arena_printf(arena, "%s", values[i].text);
    }
    *LIST_ADD(arena, rows) = (struct row){ row->count, names, values };
}

struct value text_value(const char *text)
{
    return (struct value){ .type = text ? VALUE_TEXT : VALUE_NULL, .text = text };
}

struct value number_value(double number)
{
    return (struct value){ .type = isfinite(number) ? VALUE_REAL : VALUE_NULL, .real = number };
}

double value_number(const struct value *value)
{
    if (value->type == VALUE_INTEGER)
        return (double)value->integer;
    return value->type == VALUE_REAL ? value->real : NAN;
}
