/* The table for people, in sacct's look. */
#pragma once

#include "report/table/layout.h"

/* Starts out zeroed but for the layout. */
struct people_table {
    const struct layout *layout;
    struct arena arena;
    LIST(char *) texts; /* of the rows not yet printed, field by field */
    size_t *widths;     /* 0 for a field that has no room */
    bool begun;
};

void people_row(struct people_table *table, const struct cell *cells);

/* The line that stands for count rows that were left out. */
void people_rest(struct people_table *table, const struct cell *sums, size_t count);

/* Prints what is left, or with discard does not, and frees the table. */
void people_end(struct people_table *table, bool discard);
