/* UCXX's perftest before it had a table: a line for each iteration, and one for their total. */
#include <math.h>

#include "collector/import/perftest.h"

#define ITERATION_LABEL "Elapsed, bandwidth:"
#define TOTAL_LABEL "Total elapsed, bandwidth:"

struct unit {
    const char *name;
    double factor;
};

static const struct unit to_usec[] = {
    { "ns", 1e-3 }, { "us", 1 }, { "ms", 1e3 }, { "s", 1e6 }, { NULL, 0 },
};
static const struct unit to_mib_per_second[] = {
    { "B/s", 0x1p-20 }, { "KB/s", 0x1p-10 }, { "MB/s", 1 }, { "GB/s", 0x1p10 }, { NULL, 0 },
};

struct measurement {
    double usec, bandwidth;
};

struct iterations {
    uint64_t count;
    double usec, least_bandwidth, most_bandwidth;
    struct place last;
    struct perftest_setup command;
};

bool ucxx_recognises(const char *text)
{
    return starts_with_words(text, ITERATION_LABEL) || starts_with_words(text, TOTAL_LABEL);
}

static bool take_quantity(const char **cursor, const struct unit *units, double *value)
{
    if (!take_figure(cursor, value))
        return false;
    while (units->name && !take_words(cursor, units->name))
        units++;
    *value = isfinite(*value * units->factor) ? *value * units->factor : NAN;
    return units->name != NULL;
}

static bool parse_measurement(const char *cursor, struct measurement *measurement)
{
    return take_quantity(&cursor, to_usec, &measurement->usec) && take_words(&cursor, ",") &&
           take_quantity(&cursor, to_mib_per_second, &measurement->bandwidth) && at_end(cursor);
}

static struct iterations no_iterations(void)
{
    return (struct iterations){ .least_bandwidth = NAN,
                                .most_bandwidth = NAN,
                                .command = PERFTEST_NO_SETUP };
}

static int add_run(struct import *import, const struct iterations *iterations,
                   struct measurement total, const char *problem, struct error *err)
{
    const double rounding = 1e-3;
    uint64_t size =
        iterations->command.size == UNKNOWN ? import->hints.size : iterations->command.size;

    if (import_count_result(import, iterations->last, err))
        return -1;
    if (size == UNKNOWN)
        import_notice(import, "the message size is unknown; give --size");
    struct nettest_run *run = import_add_run(import, TOOL_UCXX, NETTEST_PAIR);
    run->settings = "both ways";
    run->problem = problem;
    struct nettest_result *result = nettest_add_result(&import->step.arena, run, TEST_TAG_BANDWIDTH,
                                                       size, UNITS_MIB_PER_SECOND);
    result->isolated.avg = result->messages.mib_per_second = total.bandwidth;
    /* Use the iterations only if they add up to the total: a pasted list is often shortened. */
    if (!iterations->count || !(fabs(iterations->usec - total.usec) <= rounding * total.usec))
        return 0;
    result->isolated.samples = iterations->count;
    result->isolated.min = iterations->least_bandwidth;
    result->isolated.max = iterations->most_bandwidth;
    result->messages.usec = total.usec / (double)iterations->count;
    return 0;
}

static int add_unfinished_run(struct import *import, const struct iterations *iterations,
                              struct error *err)
{
    const char *problem;

    if (import_cut_short(import, iterations->last, "\"" TOTAL_LABEL "\" is missing", &problem, err))
        return -1;
    struct measurement total = { isfinite(iterations->usec) ? iterations->usec : NAN, NAN };
    return add_run(import, iterations, total, problem, err);
}

int ucxx_read(struct import *import, struct lines *lines, struct error *err)
{
    struct iterations iterations = no_iterations();

    while (lines_next(lines)) {
        const char *cursor = lines->text;
        struct measurement measurement;
        bool is_total = take_words(&cursor, TOTAL_LABEL);
        if (!is_total && !take_words(&cursor, ITERATION_LABEL)) {
            perftest_parse_command(&import->step.arena, lines, &iterations.command);
            continue;
        }
        iterations.last = lines->place;
        if (!parse_measurement(cursor, &measurement)) {
            if (!lines->terminated && iterations.count)
                break;
            return fail_at(err, lines->place,
                           "the line is cut off or damaged: expected a time and a bandwidth, as in "
                           "\"1.5ms, 2.0GB/s\"");
        }
        if (is_total) {
            if (add_run(import, &iterations, measurement, NULL, err))
                return -1;
            iterations = no_iterations();
            continue;
        }
        iterations.count++;
        iterations.usec += measurement.usec;
        iterations.least_bandwidth = fmin(iterations.least_bandwidth, measurement.bandwidth);
        iterations.most_bandwidth = fmax(iterations.most_bandwidth, measurement.bandwidth);
    }
    return iterations.count ? add_unfinished_run(import, &iterations, err) : 0;
}
