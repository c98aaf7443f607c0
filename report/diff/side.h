/* The two runs that "diff" compares, and their rows in pairs. */
#pragma once

#include "report/call/call.h"

enum { SIDE_A, SIDE_B, SIDES };

struct side {
    struct overview overview;
    struct rows comms, ops;         /* of the query "diff" */
    struct rows settings, bindings; /* of "diff_settings" and "diff_binding" */
    struct rows sites;              /* as in the view "callsites" */
    struct rows runs, tests;        /* of network tests */
};

/* Reads all that there is to compare of the jobs that ids name, as -j would. Returns a status. */
int side_load(struct call *call, const char *ids, struct side *side);

bool side_has_mpi(const struct side *side);

/* The rows' values between commas, each once; NULL if there is none. */
const char *distinct_values(struct arena *arena, const struct rows *rows, const char *column);

/* One of the two is NULL where only the other side has such a row. */
struct pair {
    const struct row *rows[SIDES];
};

struct pairs {
    struct pair *items;
    size_t count, capacity;
};

/* Pairs rows that agree in both columns, in A's order. Repeated rows pair off in turn. */
struct pairs pairs_join(struct arena *arena, const struct rows *a, const struct rows *b,
                        const char *column, const char *other_column);

/* Either side's row, for the columns that they share. */
const struct row *pair_row(const struct pair *pair);

/* B minus A, exactly where both are whole; null if either is. */
struct value value_change(struct value a, struct value b);

/* The same as a percentage of A; null if that is 0. */
struct value value_change_percent(struct value a, struct value b);
