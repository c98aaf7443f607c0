/* Joins the perftests' tables with what their servers, command lines and the user say. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "collector/import/cells.h"
#include "collector/import/perftest.h"

#define MEBIBYTE 1048576.0
#define TEST_UNKNOWN "unknown"

/* The most that rounding can have changed a printed bandwidth and a printed rate. */
#define BANDWIDTH_ROUNDING 0.005
#define RATE_ROUNDING 0.5

struct range {
    double least, most;
};

static bool has_box(const struct perftest_table *table)
{
    return table->box.place.file != NULL;
}

bool perftest_match(struct perftests *perftests, size_t first_table, size_t first_server)
{
    struct perftest_table *tables = perftests->tables.items;
    size_t wanted = 0, server = first_server;

    for (size_t index = first_table; index < perftests->tables.count; index++)
        wanted += !has_box(&tables[index]);
    if (wanted != perftests->servers.count - first_server)
        return false;
    for (size_t index = first_table; index < perftests->tables.count; index++)
        if (!has_box(&tables[index]))
            tables[index].box = perftests->servers.items[server++];
    perftests->servers.count = first_server;
    return true;
}

static bool same_text(const char *left, const char *right)
{
    return left && right ? strcmp(left, right) == 0 : left == right;
}

static double bytes_per_megabyte(const struct perftest_table *table)
{
    return same_text(table->tool, TOOL_UCXX) ? 1e6 : MEBIBYTE;
}

/* The message sizes that could have given this bandwidth at this rate. */
static struct range possible_sizes(const struct perftest_table *table,
                                   const struct perftest_row *row)
{
    double unit = bytes_per_megabyte(table), bandwidth = row->megabytes_per_second;

    return (struct range){
        (bandwidth - BANDWIDTH_ROUNDING) * unit / (row->per_second + RATE_ROUNDING),
        (bandwidth + BANDWIDTH_ROUNDING) * unit / fmax(row->per_second - RATE_ROUNDING, 0),
    };
}

static bool size_fits(const struct perftest_table *table, const struct perftest_row *row,
                      uint64_t size)
{
    const double slack = 1.5;
    struct range sizes = possible_sizes(table, row);

    return size == UNKNOWN ||
           !((double)size * slack < sizes.least || (double)size > sizes.most * slack);
}

/* A batch file sets each test's size and nothing prints it, but the figures may allow only one. */
static uint64_t deduce_size(const struct perftest_table *table, const struct perftest_row *row)
{
    struct range sizes = possible_sizes(table, row);
    double size = floor(sizes.most);

    return size >= 1 && size <= UINT32_MAX && size == ceil(sizes.least) ? (uint64_t)size : UNKNOWN;
}

static enum nettest_units units_of(const char *test)
{
    return strstr(test, "bandwidth") || strstr(test, "rate") ? UNITS_MIB_PER_SECOND : UNITS_USEC;
}

static uint64_t first_known(uint64_t first, uint64_t second)
{
    return first == UNKNOWN ? second : first;
}

static const char *choose_test(struct import *import, const struct perftest_table *table)
{
    const char *stated = table->box.test ? table->box.test : table->command.test;

    if (stated || import->hints.test)
        return stated ? stated : import->hints.test;
    if (table->kind)
        import_notice(import, "a client does not print its test, so it is taken for a tag test; "
                              "add the server's output, or give --test");
    else
        import_notice(import, "the test is unknown; add the server's output, or give --test");
    return table->kind ? table->kind : TEST_UNKNOWN;
}

static uint64_t choose_size(struct import *import, const struct perftest_table *table,
                            const struct perftest_row *row)
{
    uint64_t size = row->name ? deduce_size(table, row) : table->box.size;

    if (!row->name && size_fits(table, row, table->command.size))
        size = first_known(size, table->command.size);
    if (size != UNKNOWN && import->hints.size != UNKNOWN && size != import->hints.size)
        import_notice(import, "--size is not applied where a file gives the size");
    size = first_known(size, import->hints.size);
    if (size == UNKNOWN)
        import_notice(import,
                      "the message size is unknown; add the server's output, or give --size");
    return size;
}

/*
 * A description from the table's own file is trusted. One from another file or from the options
 * must fit the figures.
 */
static int check_fit(const struct import *import, const struct perftest_table *table,
                     const struct perftest_row *row, const struct nettest_result *result,
                     struct error *err)
{
    if (table->box.place.file == table->place.file)
        return 0;
    const char *source = has_box(table) ? table->box.place.file : "the options";
    if (table->kind && result->units != units_of(table->kind))
        return fail_at(err, table->place, "this is a %s test, but %s by %s",
                       units_of(table->kind) == UNITS_USEC ? "latency" : "bandwidth", result->test,
                       source);
    if (!size_fits(table, row, result->size))
        return fail_at(err, table->place,
                       "the bandwidth and the message rate do not fit the size of %" PRIu64
                       " bytes given by %s",
                       result->size, result->size == import->hints.size ? "--size" : source);
    return 0;
}

static const char *add_setting(struct arena *arena, const char *settings, const char *setting)
{
    return settings ? arena_printf(arena, "%s, %s", settings, setting) : setting;
}

static const char *describe_setup(struct arena *arena, const struct perftest_setup *setup)
{
    const char *settings = setup->transport_layer ? "transport layer" : NULL;

    if (!setup->send_memory || !setup->recv_memory ||
        (equals_words(setup->send_memory, "host") && equals_words(setup->recv_memory, "host")))
        return settings;
    return add_setting(arena, settings,
                       arena_printf(arena, "%s to %s", setup->send_memory, setup->recv_memory));
}

/* A batch's name, without a last part that only stands for the size: a sweep is one run. */
static const char *describe_batch(struct arena *arena, const char *name, uint64_t size)
{
    const char *slash = strrchr(name, '/');

    if (size == UNKNOWN || perftest_test_in_batch(arena, slash ? slash + 1 : name))
        return name;
    return slash ? arena_text(arena, name, (size_t)(slash - name)) : NULL;
}

static bool can_join(const struct nettest_run *run, const struct nettest_run *wanted,
                     const char *test, uint64_t size)
{
    if (run->mode != NETTEST_PAIR || !same_text(run->tool, wanted->tool) ||
        !same_text(run->settings, wanted->settings) || !same_text(run->problem, wanted->problem) ||
        run->threads != wanted->threads)
        return false;
    EACH (result, run->results)
        if (result->size == size && same_text(result->test, test))
            return false;
    return true;
}

/* A sweep over sizes is one run. A repeat, or another set-up, starts the next. */
static struct nettest_result *add_result(struct import *import, const struct nettest_run *wanted,
                                         const char *test, uint64_t size)
{
    size_t count = bundle_nettest(&import->step)->runs.count;
    struct nettest_run *run = count ? &bundle_nettest(&import->step)->runs.items[count - 1] : NULL;

    if (!run || !can_join(run, wanted, test, size)) {
        run = import_add_run(import, wanted->tool, NETTEST_PAIR);
        run->settings = wanted->settings;
        run->problem = wanted->problem;
        run->threads = wanted->threads;
    }
    return nettest_add_result(&import->step.arena, run, test, size, units_of(test));
}

static void set_figures(struct nettest_result *result, const struct perftest_table *table,
                        const struct perftest_row *row)
{
    double percentile = row->threaded ? NAN : table->percentile;

    result->messages = (struct nettest_messages){
        .usec = row->usec,
        .mib_per_second = row->megabytes_per_second * (bytes_per_megabyte(table) / MEBIBYTE),
        .per_second = row->per_second,
        .percentile = percentile,
        .percentile_usec = row->percentile_usec,
    };
    result->isolated.samples = row->iterations;
    if (result->units == UNITS_MIB_PER_SECOND) {
        result->isolated.avg = result->messages.mib_per_second;
        return;
    }
    result->isolated.avg = row->usec;
    result->isolated.median = percentile == 50 ? row->percentile_usec : NAN;
    result->isolated.p99 = percentile == 99 ? row->percentile_usec : NAN;
    result->isolated.p999 = percentile == 99.9 ? row->percentile_usec : NAN;
}

static int add_row(struct import *import, const struct perftest_table *table,
                   const struct perftest_row *row, struct error *err)
{
    struct arena *arena = &import->step.arena;
    uint64_t size = choose_size(import, table, row);
    struct nettest_run wanted = {
        .tool = table->tool,
        .settings = describe_setup(arena, has_box(table) ? &table->box : &table->command),
        .problem = table->problem,
        .threads = first_known(table->command.threads, import->hints.threads),
    };

    if (row->threaded && wanted.threads == UNKNOWN)
        wanted.settings = add_setting(arena, wanted.settings, "several threads");
    const char *batch = row->name ? describe_batch(arena, row->name, size) : NULL;
    if (batch)
        wanted.settings = add_setting(arena, wanted.settings, batch);
    /* A batch file may set each line's test, which neither box nor headings then show. */
    const char *test = row->name ? perftest_test_in_batch(arena, row->name) : NULL;
    struct nettest_result *result =
        add_result(import, &wanted, test ? test : choose_test(import, table), size);
    set_figures(result, table, row);
    return test ? 0 : check_fit(import, table, row, result, err);
}

static void add_lone_server(struct import *import, const struct perftest_setup *box)
{
    struct nettest_run wanted = {
        .tool = box->tool,
        .settings = describe_setup(&import->step.arena, box),
        .threads = import->hints.threads,
    };

    add_result(import, &wanted, box->test ? box->test : TEST_UNKNOWN, box->size)->skipped =
        "only the server's output was imported";
}

int perftest_finish(struct import *import, struct error *err)
{
    struct perftests *perftests = import->perftests;

    if (!perftests)
        return 0;
    if (perftests->servers.count && !perftest_match(perftests, 0, 0))
        import_notice(import, "a server prints no figures, and is matched with its client only if "
                              "one call names as many of each, in the same order");
    EACH (table, perftests->tables)
        EACH (row, table->rows)
            if (add_row(import, table, row, err))
                return -1;
    EACH (box, perftests->servers)
        add_lone_server(import, box);
    return 0;
}
