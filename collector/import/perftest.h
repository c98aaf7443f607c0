/* What has been read of the output of ucx_perftest and of UCXX's perftest. */
#pragma once

#include "collector/import/formats.h"

#define TOOL_UCX "ucx_perftest"
#define TOOL_UCXX "ucxx"

/* What a server's box or a command line says about a test. Each may be UNKNOWN or NULL. */
struct perftest_setup {
    struct place place;
    const char *tool, *test;
    const char *send_memory, *recv_memory;
    bool transport_layer; /* UCT, below UCP */
    uint64_t size, threads, iterations;
};

/* The overall figures of a row. With threads there is no percentile. */
struct perftest_row {
    const char *name; /* from a batch file, or NULL */
    uint64_t iterations;
    uint64_t thread; /* N, if of_thread */
    double percentile_usec, usec, megabytes_per_second, per_second;
    bool threaded;         /* the sum of several threads */
    bool final, of_thread; /* it is labelled "Final:", or "[thread N]" */
};

struct perftest_table {
    struct place place;
    const char *tool;
    const char *kind; /* TEST_TAG_LATENCY or TEST_TAG_BANDWIDTH by its heading, or NULL */
    double percentile;
    struct perftest_setup command, box; /* with no place.file where there was none */
    const char *problem;
    LIST(struct perftest_row) rows; /* the last of each test */
};

struct perftests {
    LIST(struct perftest_table) tables;
    LIST(struct perftest_setup) servers; /* boxes that are not yet matched with a table */
};

#define PERFTEST_NO_SETUP                                                                          \
    ((struct perftest_setup){ .size = UNKNOWN, .threads = UNKNOWN, .iterations = UNKNOWN })

enum perftest_line { PERFTEST_OTHER_TEXT, PERFTEST_ROW, PERFTEST_DAMAGED_ROW };

/* Undoes what a spreadsheet does to a line of CSV: quotes, another separator, decimal commas. */
void perftest_plain_csv(char *text, char separator);

/* Each parses the current line, which row->name then points into. */
enum perftest_line perftest_parse_row(struct lines *lines, bool named, struct perftest_row *row);
enum perftest_line perftest_parse_csv(struct lines *lines, size_t name_columns,
                                      struct perftest_row *row);

/*
 * Sets the setup if the current line is a perftest's command line, as a shell shows or traces it.
 * Moves on to its last line, if it is continued with a backslash.
 */
bool perftest_parse_command(struct arena *arena, struct lines *lines, struct perftest_setup *setup);

/*
 * Pairs the tables from first_table on that lack a description with the servers' descriptions from
 * first_server on, in order, if there are equally many.
 */
bool perftest_match(struct perftests *perftests, size_t first_table, size_t first_server);

/* Our name for the test in a server's box: TEST_TAG_LATENCY, or such as "ucx-put-bandwidth". */
const char *perftest_test_described(struct arena *arena, const char *description);

/* The same where a line of a batch file is named after its test, as UCX's own are; else NULL. */
const char *perftest_test_in_batch(struct arena *arena, const char *name);
