/* Rows that outlast their query. */
#pragma once

#include "common/arena.h"
#include "store/row.h"

/* Starts out zeroed; EACH (row, rows) walks it. */
struct rows {
    struct row *items;
    size_t count, capacity;
};

/* Appends a copy of row. All rows of one list have the same columns. */
void rows_add(struct arena *arena, struct rows *rows, const struct row *row);

/* NULL, and a number that is not finite, give a null value. */
struct value text_value(const char *text);
struct value number_value(double number);

/* A value as a number, or NaN. */
double value_number(const struct value *value);
