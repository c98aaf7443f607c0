/* The OSU micro-benchmarks. Their megabyte is 10^6 bytes. */
#include <string.h>

#include "collector/import/sweep.h"

static const struct sweep_column columns[] = {
    { "Size", SWEEP_SIZE, 0, 1 },
    { "Latency (us)", SWEEP_USEC, 2, 1 },
    { "Avg Latency (us)", SWEEP_USEC, 2, 1 },
    { "Min Latency (us)", SWEEP_UNUSED, 2, 1 },
    { "Max Latency (us)", SWEEP_SLOWEST_RANK_USEC, 2, 1 },
    { "Iterations", SWEEP_SAMPLES, 0, 1 },
    { "P50 Tail Lat (us)", SWEEP_MEDIAN_USEC, 2, 1 },
    { "P90 Tail Lat (us)", SWEEP_UNUSED, 2, 1 },
    { "P95 Tail Lat (us)", SWEEP_UNUSED, 2, 1 },
    { "P99 Tail Lat (us)", SWEEP_P99_USEC, 2, 1 },
    { "Bandwidth (MB/s)", SWEEP_BANDWIDTH, 2, MIB_PER_MEGABYTE },
    { "Bi-Bandwidth (MB/s)", SWEEP_BANDWIDTH, 2, MIB_PER_MEGABYTE },
    { "MB/s", SWEEP_BANDWIDTH, 2, MIB_PER_MEGABYTE },
    { "Messages/s", SWEEP_RATE, 2, 1 },
    /* Of a non-blocking collective, the time without computation beside it is the result. */
    { "Overall (us)", SWEEP_UNUSED, 2, 1 },
    { "Compute (us)", SWEEP_UNUSED, 2, 1 },
    { "Coll. Init (us)", SWEEP_UNUSED, 2, 1 },
    { "MPI_Test (us)", SWEEP_UNUSED, 2, 1 },
    { "MPI_Wait (us)", SWEEP_UNUSED, 2, 1 },
    { "Pure Comm. (us)", SWEEP_USEC, 2, 1 },
    { 0 },
};

static const char *const first_headings[] = { "Size", "Avg Latency", "Overall (us)", NULL };
static const char *const setting_labels[] = { "Send Buffer on", "[ pairs:", "Window creation:",
                                              "Synchronization:", NULL };
static const char *const tests_of_two_ranks[] = {
    "Latency", "Bandwidth", "Bi-Directional", "Multi-threaded", "Multi-process", "One Sided",
    "Put",     "Get",       "Accumulate",     "Fetch",          "Compare",       NULL,
};

static bool starts_with_any(const char *text, const char *const *words)
{
    while (*words && !starts_with_words(text, *words))
        words++;
    return *words != NULL;
}

bool osu_recognises(const char *text)
{
    return take_words(&text, "# OSU") && strcasestr(text, " Test");
}

static int end_launch(struct sweep *sweep)
{
    if (sweep->test && !sweep->column_count &&
        sweep_cut_short(sweep, sweep->lines->place, "a test has no table of sizes"))
        return -1;
    return sweep_new_launch(sweep);
}

/* "# OSU MPI-CUDA Bi-Directional Bandwidth Test v7.1" */
static int read_banner(struct sweep *sweep, const char *title)
{
    struct arena *arena = &sweep->import->step.arena;

    if (end_launch(sweep))
        return -1;
    take_words(&title, "# OSU");
    const char *end = strcasestr(title, " Test"), *version = end;
    if (take_words(&version, "Test v"))
        sweep->wanted.tool_version = arena_text(arena, version, strspn(version, "0123456789.-"));
    if (!take_words(&title, "MPI_"))
        take_words(&title, "MPI");
    if (*title == '-') {
        const size_t length = strcspn(++title, " \t");
        sweep_add_setting(sweep, arena_text(arena, title, length));
        title += length;
    }
    sweep_name_test(sweep, "osu", title, title < end ? (size_t)(end - title) : 0);
    sweep->wanted.mode =
        starts_with_any(title, tests_of_two_ranks) ? NETTEST_PAIR : NETTEST_ISOLATED;
    return 0;
}

/* Some releases print the headings once, and then each datatype above its rows. */
static void read_datatype(struct sweep *sweep, const char *name, const char **settings_before)
{
    if (!sweep->rows && !*settings_before)
        *settings_before = sweep->wanted.settings ? sweep->wanted.settings : "";
    sweep->wanted.settings = *settings_before && **settings_before ? *settings_before : NULL;
    if (sweep->rows)
        sweep->first_run = sweep->run + 1;
    sweep->rows = 0;
    name += strspn(name, " \t");
    if (!starts_with_words(name, "MPI_CHAR"))
        sweep_add_setting(sweep, arena_text(&sweep->import->step.arena, name, strcspn(name, ".")));
}

int osu_read(struct import *import, struct lines *lines, struct error *err)
{
    struct sweep sweep = sweep_begin(import, lines, "osu", err);
    const char *settings_before_datatype = NULL;
    int status = 0;

    while (status == 0 && lines_next(lines)) {
        const char *remark = lines->text;
        const bool is_remark = sweep.test && take_words(&remark, "# ");
        if (osu_recognises(lines->text)) {
            status = read_banner(&sweep, lines->text);
            settings_before_datatype = NULL;
        } else if (is_remark && take_words(&remark, "Datatype:")) {
            read_datatype(&sweep, remark, &settings_before_datatype);
        } else if (is_remark && starts_with_any(remark, setting_labels)) {
            sweep_add_setting(&sweep, remark);
        } else if (is_remark && starts_with_any(remark, first_headings)) {
            if (!sweep.rows)
                sweep.headings.line = 0;
            status = sweep_read_headings(&sweep, remark, columns);
        } else {
            status = sweep_read_line(&sweep);
        }
    }
    return status ? status : end_launch(&sweep);
}
