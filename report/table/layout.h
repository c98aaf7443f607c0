/* What the options ask of a table. Private to report/table. */
#pragma once

#include "report/call/call.h"
#include "report/table/table.h"

enum format { FORMAT_PEOPLE, FORMAT_PARSABLE, FORMAT_CSV, FORMAT_JSON };

struct field {
    size_t column; /* its place in the view */
    int width;     /* from %width: negative aligns left, and 0 is as wide as it takes */
};

struct layout {
    const struct view *view;
    size_t column_count;
    enum format format;
    LIST(struct field) fields;
    bool fit_screen; /* the fields are ours, not the user's */
    bool heading;
    const char *delimiter;
    bool delimiter_at_end;
    char unit; /* of --units, or 0 */
    bool convert;
    LIST(struct top_key) order;
    size_t top;       /* the rows to show, or 0 for all */
    bool top_is_ours; /* a default: cut and sort only if the table is long */
    bool order_is_ours;
};

/* One value of a row; a row has one for each column of the view. */
struct cell {
    struct value value;
    bool estimated;
};

enum format layout_format(const struct call *call);

/* A top other than 0 overrides --top. Returns a status. */
int layout_choose(struct call *call, const struct view *view, size_t top, struct layout *layout);
