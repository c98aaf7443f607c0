#include "store/nettest_baseline.h"

#include <math.h>

#include "common/bundle/nettest_verdict.h"
#include "common/hash.h"
#include "store/statement.h"

enum { BASELINE_RUNS = 5 };

static const double LEAST_REGRESSION = 1.25;

/* In rising order. */
struct figures {
    size_t count;
    double values[BASELINE_RUNS];
};

struct earlier {
    struct figures isolated, loaded;
};

/* Hashes a library's name without its version, so that runs before and after an upgrade compare. */
static uint64_t hash_add_library(uint64_t hash, const char *library)
{
    for (size_t i = 0, length = library ? strcspn(library, "0123456789") : 0; i < length; i++)
        hash = hash_add(hash, (unsigned char)library[i]);
    return hash;
}

/* A sum, so that the order does not matter. Runs without switches keep the series that they had. */
static uint64_t hash_of_leaves(const struct nettest_run *run)
{
    uint64_t sum = 0;

    EACH (each, run->switches)
        if (each->height == 0)
            sum += hash_add_text(0, each->name);
    return sum;
}

static int64_t series_of(const struct bundle *bundle, const struct nettest_run *run,
                         const struct nettest_result *result)
{
    const uint64_t numbers[] = { bundle->uid, run->mode,    run->node_count, run->canary_count,
                                 run->ranks,  run->threads, result->size,    result->units };
    const char *const texts[] = { bundle->cluster, run->tool, run->settings, result->test };
    uint64_t hash = hash_add_library(0, run->mpi_library);

    for (size_t i = 0; i < LENGTH(numbers); i++)
        hash = hash_add(hash, numbers[i]);
    for (size_t i = 0; i < LENGTH(texts); i++)
        hash = hash_add_text(hash, texts[i]);
    return (int64_t)(hash + hash_of_leaves(run));
}

static void insert(struct figures *figures, double value)
{
    if (!(value > 0))
        return;

    size_t place = figures->count++;
    for (; place > 0 && figures->values[place - 1] > value; place--)
        figures->values[place] = figures->values[place - 1];
    figures->values[place] = value;
}

static int add_earlier(void *context, const struct row *row)
{
    struct earlier *earlier = context;

    insert(&earlier->isolated, row_number(row, "avg"));
    insert(&earlier->loaded, row_number(row, "loaded_avg"));
    return 0;
}

static double median(const struct figures *figures)
{
    size_t count = figures->count;

    return count ? figures->values[(count - 1) / 2] / 2 + figures->values[count / 2] / 2 : NAN;
}

/*
 * Noise is the ratio between the median and the best earlier figure; the worst may be a regression
 * itself. A regression must be worse than the median by the square of that ratio.
 */
static double regression(double figure, const struct figures *earlier, uint32_t units)
{
    if (earlier->count == 0)
        return NAN;

    double best = earlier->values[units == UNITS_USEC ? 0 : earlier->count - 1];
    double noise = nettest_times_worse(median(earlier), best, units);
    double factor = nettest_times_worse(figure, median(earlier), units);
    return isfinite(factor) && factor > fmax(LEAST_REGRESSION, noise * noise) ? factor : NAN;
}

int baseline_find(const struct load *load, const struct nettest_run *run,
                  const struct nettest_result *result, struct baseline *baseline, struct error *err)
{
    struct earlier earlier = { 0 };
    int64_t series = series_of(load->bundle, run, result);

    /* Without a size, an imported figure may be of any message. */
    if (result->size != UNKNOWN && sql_each(load->store, "load/nettest/earlier.sql",
                                            SQL_BIND({ ":series", sql_integer(series) },
                                                     { ":start_time", sql_seconds(run->start_ns) },
                                                     { ":limit", sql_integer(BASELINE_RUNS) }),
                                            add_earlier, &earlier, err) != 0)
        return -1;
    *baseline = (struct baseline){
        .series = series,
        .runs = earlier.isolated.count,
        .avg = median(&earlier.isolated),
        .loaded_avg = median(&earlier.loaded),
        .regression = fmax(regression(result->isolated.avg, &earlier.isolated, result->units),
                           regression(result->loaded.avg, &earlier.loaded, result->units)),
    };
    return 0;
}
