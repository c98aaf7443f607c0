/* The Intel MPI Benchmarks. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "collector/import/sweep.h"

/* Bandwidths are read as printed, and converted once the table has shown which megabyte it means.
 */
static const struct sweep_column columns[] = {
    { "#bytes", SWEEP_SIZE, 0, 1 },
    { "#repetitions", SWEEP_SAMPLES, 0, 1 },
    { "t[usec]", SWEEP_USEC, 2, 1 },
    { "t_min[usec]", SWEEP_UNUSED, 2, 1 },
    { "t_max[usec]", SWEEP_SLOWEST_RANK_USEC, 2, 1 },
    { "t_avg[usec]", SWEEP_USEC, 2, 1 },
    { "t_ovrl[usec]", SWEEP_UNUSED, 2, 1 },
    { "t_pure[usec]", SWEEP_USEC, 2, 1 },
    { "Mbytes/sec", SWEEP_BANDWIDTH, 2, 1 },
    { "Msg/sec", SWEEP_RATE, 0, 1 },
    { 0 },
};

static bool is_headings(const char *text)
{
    take_words(&text, "#bytes");
    return starts_with_words(text, "#repetitions");
}

bool imb_recognises(const char *text)
{
    return is_headings(text);
}

/*
 * Older releases mean 2^20 bytes by Mbytes, and newer ones 10^6. A row's bandwidth is 1, 2 or 4
 * messages in the slowest rank's time, which fits only one of the two. Returns the factor to MiB,
 * or NaN if the row's figures are too coarse to tell.
 */
static double megabyte_of(const struct nettest_result *row)
{
    const double rounding = 0.005, tolerance = 0.02, bandwidth = row->messages.mib_per_second;
    double usec = isnan(row->isolated.worst_avg) ? row->messages.usec : row->isolated.worst_avg;
    double error = rounding / bandwidth + rounding / usec;

    if (isnan(usec)) {
        usec = 1e6 / row->messages.per_second;
        error = rounding / bandwidth + 1 / row->messages.per_second;
    }
    if (!(error < tolerance))
        return NAN;
    for (int messages = 1; messages <= 4; messages *= 2) {
        const double ratio = bandwidth * usec / ((double)row->size * messages);
        if (fabs(ratio - 1) < tolerance)
            return MIB_PER_MEGABYTE;
        if (fabs(ratio - MIB_PER_MEGABYTE) < tolerance)
            return 1;
    }
    return NAN;
}

/* All tables of one launch have the same megabyte. */
static void convert_bandwidths(const struct sweep *sweep)
{
    const struct nettest_section *section = bundle_nettest(&sweep->import->step);
    double factor = NAN;

    for (size_t i = sweep->first_run; i < section->runs.count; i++)
        EACH (row, section->runs.items[i].results)
            factor = isnan(megabyte_of(row)) ? factor : megabyte_of(row);
    for (size_t i = sweep->first_run; i < section->runs.count; i++)
        EACH (row, section->runs.items[i].results) {
            if (isnan(factor) && row->messages.mib_per_second > 0)
                import_notice(sweep->import, "the figures do not tell whether Mbytes are 10^6 or "
                                             "2^20 bytes, so the bandwidths are left unknown");
            row->messages.mib_per_second *= factor;
            if (row->units == UNITS_MIB_PER_SECOND)
                row->isolated.avg = row->messages.mib_per_second;
        }
}

static int end_launch(struct sweep *sweep)
{
    convert_bandwidths(sweep);
    return sweep_new_launch(sweep);
}

/* "#    Intel(R) MPI Benchmarks 2021.8, MPI-1 part" */
static int read_banner(struct sweep *sweep, const char *text)
{
    const char *version = text + strcspn(text, "0123456789");

    if (end_launch(sweep))
        return -1;
    sweep->wanted.tool_version =
        arena_text(&sweep->import->step.arena, version, strcspn(version, ","));
    return 0;
}

/* The remarks above a table. Each of these ends the table before it. */
static int read_remark(struct sweep *sweep, const char *text)
{
    uint64_t ranks, groups;

    if (take_words(&text, "Benchmarking ")) {
        sweep_name_test(sweep, "imb", text, strlen(text));
        sweep->wanted.settings = NULL;
    } else if (take_words(&text, "#processes =") && take_count(&text, &ranks)) {
        sweep->wanted.ranks = ranks;
        sweep->wanted.mode = ranks == 2 ? NETTEST_PAIR : NETTEST_ISOLATED;
    } else if (take_words(&text, "MODE: ")) {
        sweep->wanted.settings = NULL;
        sweep_add_setting(sweep, text);
    } else if (take_words(&text, "(") && take_count(&text, &groups) &&
               take_words(&text, "groups of") && take_count(&text, &ranks) &&
               groups <= MAX_WORLD_SIZE && ranks <= MAX_WORLD_SIZE) {
        char setting[sizeof "16777216 groups"];
        snprintf(setting, sizeof setting, "%u groups", (unsigned)groups);
        sweep_add_setting(sweep, setting);
        sweep->wanted.ranks = groups * ranks;
        sweep->wanted.mode = NETTEST_ISOLATED;
    }
    return sweep_read_line(sweep);
}

int imb_read(struct import *import, struct lines *lines, struct error *err)
{
    struct sweep sweep = sweep_begin(import, lines, "imb", err);
    int status = 0;

    while (status == 0 && lines_next(lines)) {
        const char *text = lines->text;
        if (is_headings(text))
            status = sweep_read_headings(&sweep, text, columns);
        else if (!take_words(&text, "#"))
            status = sweep_read_line(&sweep);
        else if (take_words(&text, "Intel (R) MPI Benchmark"))
            status = read_banner(&sweep, text);
        else
            status = read_remark(&sweep, text);
    }
    return status ? status : end_launch(&sweep);
}
