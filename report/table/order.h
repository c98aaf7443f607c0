/* Sorts rows. Where only the top ones are wanted, memory is for those alone. */
#pragma once

#include "report/table/layout.h"

struct held_row {
    size_t arrival;
    struct cell *cells; /* with their texts, in one allocation */
};

/* Starts out zeroed but for the layout and the arena. */
struct ordering {
    const struct layout *layout;
    struct arena *arena;
    LIST(struct held_row) rows;
    size_t arrivals;
    struct cell *rest; /* the sums of the rows that were left out */
    size_t rest_count;
};

void ordering_add(struct ordering *ordering, const struct cell *cells);

/* Leaves the rows to show, in order. */
void ordering_finish(struct ordering *ordering);

void ordering_free(struct ordering *ordering);
