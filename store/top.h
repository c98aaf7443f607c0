/* Sorts rows. Where only the top ones are wanted, it holds those alone, and sums up the rest. */
#pragma once

#include <stdbool.h>

#include "common/arena.h"
#include "store/row.h"

struct top_key {
    size_t column;
    bool descending;
};

/* What the row for the rest has in a column. */
enum top_fold {
    TOP_NOTHING,
    TOP_SUM, /* unknown if any value is */
    TOP_ANY, /* 1 if any value is above 0, or else 0 */
};

struct top_row {
    size_t arrival;
    size_t bytes;         /* of memory */
    struct value *values; /* with their texts, in one allocation */
};

struct top {
    struct arena *arena;
    size_t columns;
    LIST(struct top_key) keys; /* unknown comes last, and of equal rows the earlier first */
    enum top_fold *folds;      /* for each column */
    size_t keep;               /* 0 keeps all */

    LIST(struct top_row) rows;
    size_t held_bytes;
    size_t arrivals; /* the rest included */
    bool has_cut;    /* the first "keep" rows are sorted */
    struct value *rest;
    size_t rest_count;
};

/* The caller then adds keys and sets folds. */
struct top top_open(struct arena *arena, size_t columns, size_t keep);

void top_add(struct top *top, const struct value *values);

/* Adds the folded values of so many rows, which an earlier cut has left out. */
void top_add_rest(struct top *top, const struct value *values, size_t count);

/* Sorts the rows, and moves all but the first "keep" to the rest. A keep of 0 moves none. */
void top_sort(struct top *top, size_t keep);

/* Forgets all rows, and the rest. This also frees what is not in the arena. */
void top_clear(struct top *top);
