/* Two jobs by communicator and operation, the largest change first. */
#include <math.h>
#include <string.h>

#include "report/diff/tables.h"

enum { CHANGE = COLUMN_DEFAULT | COLUMN_SIGNED | COLUMN_SUMS };

static const struct column columns[] = {
    { "Comm", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS | COLUMN_KEEPS_END,
      "all communicators of this name" },
    { "Op", COLUMN_TEXT, COLUMN_DEFAULT | COLUMN_SHRINKS,
      "the MPI function; empty with --by=comm" },
    { "CallsA", COLUMN_COUNT, COLUMN_SUMS, "calls in the first job" },
    { "CallsB", COLUMN_COUNT, COLUMN_SUMS, "calls in the second" },
    { "CallsDiff", COLUMN_COUNT, CHANGE, "CallsB minus CallsA" },
    { "BytesA", COLUMN_BYTES, COLUMN_SUMS, "payload sent in the first job" },
    { "BytesB", COLUMN_BYTES, COLUMN_SUMS, "payload sent in the second" },
    { "BytesDiff", COLUMN_BYTES, CHANGE, "BytesB minus BytesA" },
    { "TimeA", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS,
      "time in the first job, summed over ranks", "estimated" },
    { "TimeB", COLUMN_SECONDS, COLUMN_DEFAULT | COLUMN_SUMS, "time in the second", "estimated" },
    { "TimeDiff", COLUMN_SECONDS, CHANGE, "TimeB minus TimeA", "estimated" },
    { "TimePct", COLUMN_PERCENT, COLUMN_SIGNED, "the same as a percentage of TimeA", "estimated" },
    { 0 },
};

/* The rows come in the order that --top should keep. */
const struct view diff_traffic_view = { "diff", NULL, columns, "" };

/* Whether this class of operation was recorded for the job, so that a missing row means zero. */
static bool was_watched(const struct side *side, const char *class)
{
    const struct overview *overview = &side->overview;
    bool p2p = !isnan(overview->p2p_msgs), coll = !isnan(overview->coll_calls);
    bool rma = !isnan(overview->rma_bytes);

    /* Imported files have no figures per operation. */
    if (isnan(overview->mpi_time))
        return false;
    if (class && strcmp(class, "p2p") == 0)
        return p2p;
    if (class && strcmp(class, "coll") == 0)
        return coll;
    if (class && strcmp(class, "rma") == 0)
        return rma;
    return p2p && coll && rma;
}

static struct value measure(const struct side *sides, const struct pair *pair, int side,
                            const char *column)
{
    if (pair->rows[side])
        return *row_value(pair->rows[side], column);
    bool zero = was_watched(&sides[side], row_text(pair_row(pair), "class")) &&
                !isnan(sides[!side].overview.mpi_time);
    return (struct value){ .type = zero ? VALUE_INTEGER : VALUE_NULL };
}

static struct value change(const struct side *sides, const struct pair *pair, const char *column)
{
    return value_change(measure(sides, pair, SIDE_A, column), measure(sides, pair, SIDE_B, column));
}

static double magnitude(struct value value)
{
    return fmax(fabs(value_number(&value)), -1);
}

static int by_change(const void *left, const void *right, void *sides)
{
    static const char *const measures[] = { "Time", "Bytes", "Calls" };
    int order = 0;

    for (size_t i = 0; !order && i < LENGTH(measures); i++)
        order = COMPARE(magnitude(change(sides, right, measures[i])),
                        magnitude(change(sides, left, measures[i])));
    return order ? order
                 : strcmp(row_text(pair_row(left), "Comm"), row_text(pair_row(right), "Comm"));
}

static void add_pair(struct table *table, const struct side *sides, const struct pair *pair)
{
    static const char *const names[] = {
        "Comm",      "Op",    "CallsA", "CallsB",   "CallsDiff", "BytesA",    "BytesB",
        "BytesDiff", "TimeA", "TimeB",  "TimeDiff", "TimePct",   "estimated",
    };
    struct value time_a = measure(sides, pair, SIDE_A, "Time");
    struct value time_b = measure(sides, pair, SIDE_B, "Time");
    bool estimated = false;

    for (int side = SIDE_A; side < SIDES; side++)
        estimated |= pair->rows[side] && row_number(pair->rows[side], "estimated") > 0;
    const struct value values[] = {
        *row_value(pair_row(pair), "Comm"),
        *row_value(pair_row(pair), "Op"),
        measure(sides, pair, SIDE_A, "Calls"),
        measure(sides, pair, SIDE_B, "Calls"),
        change(sides, pair, "Calls"),
        measure(sides, pair, SIDE_A, "Bytes"),
        measure(sides, pair, SIDE_B, "Bytes"),
        change(sides, pair, "Bytes"),
        time_a,
        time_b,
        value_change(time_a, time_b),
        value_change_percent(time_a, time_b),
        number_value(estimated),
    };
    table_add(table, &(struct row){ LENGTH(values), names, values });
}

int diff_print_traffic(struct call *call, const struct side sides[SIDES], bool per_comm)
{
    const struct side *a = &sides[SIDE_A], *b = &sides[SIDE_B];
    struct pairs pairs = pairs_join(&call->arena, per_comm ? &a->comms : &a->ops,
                                    per_comm ? &b->comms : &b->ops, "Comm", "Op");
    const struct view *view =
        per_comm ? view_with_defaults(call, &diff_traffic_view, "BytesA,BytesB", "Op,CallsDiff")
                 : &diff_traffic_view;
    struct table *table;
    int status = table_open(call, view, &table);

    if (status)
        return status;
    if (pairs.count)
        qsort_r(pairs.items, pairs.count, sizeof *pairs.items, by_change, (void *)sides);
    EACH (pair, pairs)
        add_pair(table, sides, pair);
    return table_close(table);
}
