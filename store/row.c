#include "store/row.h"

#include <math.h>
#include <string.h>

const struct value *row_value(const struct row *row, const char *name)
{
    static const struct value null = { .type = VALUE_NULL };

    /* The first letter spares most calls, in reports that read millions of values. */
    for (size_t i = 0; i < row->count; i++)
        if (*row->names[i] == *name && strcmp(row->names[i], name) == 0)
            return &row->values[i];
    return &null;
}

double row_number(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    if (value->type == VALUE_INTEGER)
        return (double)value->integer;
    return value->type == VALUE_REAL ? value->real : NAN;
}

const char *row_text(const struct row *row, const char *name)
{
    const struct value *value = row_value(row, name);

    return value->type == VALUE_TEXT ? value->text : NULL;
}
