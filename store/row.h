/* A row of a query's result. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum value_type { VALUE_NULL, VALUE_INTEGER, VALUE_REAL, VALUE_TEXT };

struct value {
    enum value_type type;
    union {
        int64_t integer;
        double real;
        const char *text; /* valid UTF-8; may hold control characters */
    };
};

struct row {
    size_t count;
    const char *const *names;
    const struct value *values;
};

/* The row lasts only for the call. A non-zero return ends the query early, without an error. */
typedef int row_handler(void *context, const struct row *row);

/* The named column, or a null value if there is none. */
const struct value *row_value(const struct row *row, const char *name);
/* The named column as a number, or NaN. */
double row_number(const struct row *row, const char *name);
/* The named column's text, or NULL. */
const char *row_text(const struct row *row, const char *name);
