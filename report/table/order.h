/* Sorts a table's rows, and cuts them to the top ones: at the source, and again here. */
#pragma once

#include "report/table/layout.h"
#include "store/top.h"

struct ordering {
    const struct layout *layout;
    struct top top; /* a row has each column's value, and then whether each is an estimate */
    struct value *values;
    struct cell *cells;
};

/* The layout must be complete. */
struct ordering ordering_open(struct arena *arena, const struct layout *layout);

/* What the source may leave out of the view's query. */
struct cut_plan ordering_cut_plan(struct arena *arena, const struct layout *layout);

/* Unless rest_count is 0, these are the sums of so many rows that the source has left out. */
void ordering_add(struct ordering *ordering, const struct cell *cells, size_t rest_count);

/* Leaves the rows to show, in order. */
void ordering_finish(struct ordering *ordering);

/* One of top's rows, or its rest. The cells last until the next call. */
const struct cell *ordering_cells(struct ordering *ordering, const struct value *values);
