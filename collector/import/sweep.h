/*
 * A table with a row for each message size, as the OSU micro-benchmarks, the Intel MPI Benchmarks
 * and ib_write_bw print it. Each tool's reader finds the title and the headings; the rows are
 * alike.
 */
#pragma once

#include "collector/import/formats.h"

enum sweep_figure {
    SWEEP_SIZE,
    SWEEP_SAMPLES,
    SWEEP_USEC, /* the mean */
    SWEEP_LEAST_USEC,
    SWEEP_MEDIAN_USEC,
    SWEEP_P99_USEC,
    SWEEP_P999_USEC,
    SWEEP_MOST_USEC,
    SWEEP_SLOWEST_RANK_USEC,
    SWEEP_BANDWIDTH,
    SWEEP_PEAK_BANDWIDTH,
    SWEEP_RATE,
    SWEEP_UNUSED,
    SWEEP_FIGURES
};

#define MIB_PER_MEGABYTE (1e6 / 1048576)

/* A list of these ends with a zeroed one. A heading that begins with another comes before it. */
struct sweep_column {
    const char *heading;
    enum sweep_figure figure;
    unsigned decimals; /* as printed, which shows a last line that was cut */
    double factor;     /* to microseconds, MiB/s or messages a second */
};

enum { SWEEP_MAX_COLUMNS = 16 };

/* Start it with sweep_begin. The tool's reader sets test and wanted before the first row. */
struct sweep {
    struct import *import;
    struct lines *lines;
    struct error *err;
    const char *test;
    struct nettest_run wanted; /* the tool, its version, the mode, the ranks and the settings */
    size_t first_run;          /* a table may join this run, or a later one */

    struct place headings; /* its line is 0 while no table is open */
    const struct sweep_column *columns[SWEEP_MAX_COLUMNS];
    size_t column_count;
    size_t rows; /* of the open table; they are the last results of the run */
    size_t run;
};

struct sweep sweep_begin(struct import *import, struct lines *lines, const char *tool,
                         struct error *err);

/* Ends the open table, and keeps later ones out of the runs so far. */
int sweep_new_launch(struct sweep *sweep);

/* Opens a table. Columns from the first unknown heading on are skipped. */
int sweep_read_headings(struct sweep *sweep, const char *text, const struct sweep_column *known);

/* Takes the current line as a row of the open table, as its end, or as other text. */
int sweep_read_line(struct sweep *sweep);

/* As import_cut_short; with --partial, it marks the run of the last table. */
int sweep_cut_short(struct sweep *sweep, struct place place, const char *missing);

/* Fails if the open table has no row. */
int sweep_end_table(struct sweep *sweep);

/* The open table's results, of which there are sweep->rows. */
struct nettest_result *sweep_results(const struct sweep *sweep);

/* Sets the test's name from a title: "osu" and "Get_accumulate Latency" give
 * osu-get-accumulate-latency. */
void sweep_name_test(struct sweep *sweep, const char *prefix, const char *title, size_t length);

void sweep_add_setting(struct sweep *sweep, const char *setting);
