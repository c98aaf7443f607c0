/*
 * A view is one named query and one table of columns. Choosing and sorting fields, help and every
 * output format follow from the two. Functions return a status, as in call.h.
 */
#pragma once

#include <stdbool.h>

#include "store/row.h"

struct call;
struct rows;

/* How a table for people shows a value. Every other format is exact, but for COLUMN_AS_SACCT. */
enum column_type {
    COLUMN_TEXT,
    COLUMN_INTEGER, /* a rank or a size, never scaled */
    COLUMN_COUNT,   /* 8448, 12.3M */
    COLUMN_BYTES,   /* 114.7M */
    COLUMN_SECONDS, /* 250us, 1.00s */
    COLUMN_PERCENT, /* of 100 */
    COLUMN_REAL,    /* to about four digits */
    COLUMN_MOMENT,  /* seconds since the epoch; shown by SLURM_TIME_FORMAT in every format */
    COLUMN_ELAPSED, /* seconds, as sacct's 1-02:03:04 */
};

enum column_flag {
    COLUMN_DEFAULT = 1 << 0, /* shown without -o; together these fit 80 columns */
    COLUMN_BRIEF = 1 << 1,   /* shown with -b; if no column is, -b shows the default ones */
    COLUMN_SEVERAL = 1 << 2, /* a default one where the selection holds several MPI worlds */
    COLUMN_SUMS = 1 << 3,    /* added up in the line for the rest */
    COLUMN_SHRINKS = 1 << 4, /* text that may be cut, ending in "+", so that the default fits */
    COLUMN_SPARE = 1 << 5,   /* a default one, left out (last first) where the screen lacks room */
    COLUMN_SIGNED = 1 << 6,  /* a change, shown to people with its sign */
    COLUMN_ADDED = 1 << 7,   /* not the query's: the command adds it to each row */
    COLUMN_KEEPS_END = 1 << 8,  /* text whose end tells rows apart, and is cut in the middle */
    COLUMN_AS_SACCT = 1 << 9,   /* a number in sacct's form, for people and under -p and -P */
    COLUMN_FROM_MEGA = 1 << 10, /* such bytes that Slurm counts in M */
    COLUMN_OF_SACCT = 1 << 11,  /* in the list, one of sacct's fields that is fetched on demand */
};

struct column {
    const char *name; /* the field, and the column of the query's result */
    enum column_type type;
    unsigned flags;   /* enum column_flag */
    const char *help; /* lower case, without a full stop */
    /* A column of the result that is non-zero where this value is an estimate, shown as "~12". */
    const char *estimated;
};

struct view {
    const char *title; /* how the user gets it: "peers --by node" */
    const char *query;
    const struct column *columns; /* ends with a zeroed one */
    /*
     * The field, with --sort's syntax, by which --top chooses, and by which a long table for people
     * is cut to its top rows and a line for the rest. If NULL, the table is never cut unasked.
     * If empty, the first rows are the top ones.
     */
    const char *top_by;
    /* The environment variable that holds the user's default for -o, or NULL. */
    const char *format_variable;
};

/* A copy of the view in which the first list's fields are default ones, and the second's not. */
const struct view *view_with_defaults(struct call *call, const struct view *view, const char *shown,
                                      const char *hidden);

/* Runs the view's query and prints its rows as the options ask. */
int table_print(struct call *call, const struct view *view);

/* Whether the options ask for a table for people, beside which prose or a picture may stand. */
bool table_is_for_people(const struct call *call);

/* Whether no option says anything about fields, order or format. */
bool table_is_default(const struct call *call);

/* For rows that a command works out itself: open, add each, close. */
struct table;
int table_open(struct call *call, const struct view *view, struct table **table);
row_handler table_add; /* its context is the table */
int table_close(struct table *table);

/* As table_open, for a table within a larger report: its top rows, whatever --top says. */
int table_open_top(struct call *call, const struct view *view, size_t top, struct table **table);

/* Whether an open table shows or sorts by one of these fields, such as "Op,Calls". */
bool table_uses(struct call *call, const struct table *table, const char *fields);

/* Adds the rows of the view's query to an open table, and closes it. */
int table_fill(struct call *call, struct table *table);

/* Reads the rows that table_fill would add, for a table of top rows that is printed later. */
int table_fetch(struct call *call, const struct table *table, struct rows *rows);

/* The rows that a closed table has printed. */
size_t table_row_count(const struct table *table);
