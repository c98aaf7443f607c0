/* Two network tests, by test and size. */
#include <math.h>
#include <string.h>

#include "report/diff/tables.h"

static const struct column columns[] = {
    { "Test", COLUMN_TEXT, COLUMN_DEFAULT, "the test" },
    { "Size", COLUMN_BYTES, COLUMN_DEFAULT, "the size of its messages" },
    { "Units", COLUMN_TEXT, COLUMN_DEFAULT, "usec, or MiB/s for each rank" },
    { "AvgA", COLUMN_REAL, COLUMN_DEFAULT, "the mean in the first job" },
    { "AvgB", COLUMN_REAL, COLUMN_DEFAULT, "the mean in the second" },
    { "Slowdown", COLUMN_REAL, COLUMN_DEFAULT,
      "how many times worse B's mean is than A's; below 1 it is better" },
    { "P99A", COLUMN_REAL, 0, "the slow tail in the first job" },
    { "P99B", COLUMN_REAL, 0, "the slow tail in the second" },
    { "P99Slowdown", COLUMN_REAL, 0, "how many times worse that is in B" },
    { "LoadedAvgA", COLUMN_REAL, 0, "the mean under load in the first job" },
    { "LoadedAvgB", COLUMN_REAL, 0, "the mean under load in the second" },
    { "LoadedSlowdown", COLUMN_REAL, 0, "how many times worse that is in B" },
    { "ImpactA", COLUMN_REAL, COLUMN_SPARE, "the congestion impact on the mean in the first job" },
    { "ImpactB", COLUMN_REAL, COLUMN_SPARE, "the same in the second" },
    { 0 },
};

const struct view diff_test_view = { "diff --by=test", NULL, columns, NULL };

static double figure(const struct pair *pair, int side, const char *column)
{
    return pair->rows[side] ? row_number(pair->rows[side], column) : NAN;
}

static struct value slowdown(const struct pair *pair, const char *column)
{
    double ratio = figure(pair, SIDE_B, column) / figure(pair, SIDE_A, column);

    return number_value(strcmp(row_text(pair_row(pair), "Units"), "usec") == 0 ? ratio : 1 / ratio);
}

static void add_pair(struct table *table, const struct pair *pair)
{
    static const char *const names[] = {
        "Test", "Size",        "Units",      "AvgA",       "AvgB",           "Slowdown", "P99A",
        "P99B", "P99Slowdown", "LoadedAvgA", "LoadedAvgB", "LoadedSlowdown", "ImpactA",  "ImpactB",
    };
    const struct value values[] = {
        *row_value(pair_row(pair), "Test"),
        *row_value(pair_row(pair), "Size"),
        *row_value(pair_row(pair), "Units"),
        number_value(figure(pair, SIDE_A, "Avg")),
        number_value(figure(pair, SIDE_B, "Avg")),
        slowdown(pair, "Avg"),
        number_value(figure(pair, SIDE_A, "P99")),
        number_value(figure(pair, SIDE_B, "P99")),
        slowdown(pair, "P99"),
        number_value(figure(pair, SIDE_A, "LoadedAvg")),
        number_value(figure(pair, SIDE_B, "LoadedAvg")),
        slowdown(pair, "LoadedAvg"),
        number_value(figure(pair, SIDE_A, "ImpactAvg")),
        number_value(figure(pair, SIDE_B, "ImpactAvg")),
    };

    table_add(table, &(struct row){ LENGTH(values), names, values });
}

int diff_print_tests(struct call *call, const struct side sides[SIDES])
{
    struct pairs pairs =
        pairs_join(&call->arena, &sides[SIDE_A].tests, &sides[SIDE_B].tests, "Test", "Size");
    struct table *table;
    int status = table_open(call, &diff_test_view, &table);

    if (status)
        return status;
    EACH (pair, pairs)
        add_pair(table, pair);
    return table_close(table);
}
