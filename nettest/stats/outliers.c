#include "nettest/stats/outliers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct spread {
    double best, median;
};

static int compare_figures(const void *left, const void *right)
{
    double first = *(const double *)left, second = *(const double *)right;

    return (first > second) - (first < second);
}

/*
 * The best value and the median. Of two middle values it takes the better, so that a node with one
 * slow partner out of two is not blamed.
 */
static struct spread spread_of(struct arena *arena, const double *figures, size_t count,
                               enum nettest_units units)
{
    double *known = arena_alloc(arena, count, sizeof *known);
    size_t used = 0;

    for (size_t i = 0; i < count; i++)
        if (!isnan(figures[i]))
            known[used++] = figures[i];
    if (used == 0)
        return (struct spread){ NAN, NAN };
    qsort(known, used, sizeof *known, compare_figures);
    if (units == UNITS_USEC)
        return (struct spread){ known[0], known[(used - 1) / 2] };
    return (struct spread){ known[used - 1], known[used / 2] };
}

double outliers_median(const double *figures, size_t count, enum nettest_units units)
{
    struct arena scratch = { 0 };
    const double median = spread_of(&scratch, figures, count, units).median;

    arena_free(&scratch);
    return median;
}

static void judge_nodes(struct nettest_run *run, const struct meetings *meetings)
{
    struct arena scratch = { 0 };
    size_t count = run->nodes.count;
    double *latencies = arena_alloc(&scratch, count, sizeof *latencies);
    double *bandwidths = arena_alloc(&scratch, count, sizeof *bandwidths);
    struct nettest_pair *best = arena_alloc(&scratch, count, sizeof *best);

    for (size_t i = 0; i < count; i++) {
        struct spread latency = spread_of(&scratch, meetings[i].latency, SURVEY_ROUNDS, UNITS_USEC);
        struct spread bandwidth =
            spread_of(&scratch, meetings[i].bandwidth, SURVEY_ROUNDS, UNITS_MIB_PER_SECOND);
        run->nodes.items[i].latency = latencies[i] = latency.median;
        run->nodes.items[i].bandwidth = bandwidths[i] = bandwidth.median;
        best[i].latency = latency.best;
        best[i].bandwidth = bandwidth.best;
    }
    run->typical_latency = outliers_median(latencies, count, UNITS_USEC);
    run->typical_bandwidth = outliers_median(bandwidths, count, UNITS_MIB_PER_SECOND);

    for (size_t i = 0; i < count && count >= LEAST_NODES_TO_BLAME; i++) {
        struct nettest_node *node = &run->nodes.items[i];
        node->slow_latency = best[i].latency >= SLOW_LATENCY_FACTOR * run->typical_latency;
        node->slow_bandwidth = best[i].bandwidth * SLOW_BANDWIDTH_FACTOR <= run->typical_bandwidth;
    }
    arena_free(&scratch);
}

static double badness(const struct nettest_run *run, const struct nettest_pair *pair)
{
    return fmax(pair->latency / run->typical_latency, run->typical_bandwidth / pair->bandwidth);
}

static void rank_pair(struct arena *arena, struct nettest_run *run, struct nettest_pair pair)
{
    size_t place = 0;

    while (place < run->worst_pairs.count &&
           badness(run, &run->worst_pairs.items[place]) >= badness(run, &pair))
        place++;
    if (place == WORST_PAIRS)
        return;
    if (run->worst_pairs.count < WORST_PAIRS)
        (void)LIST_ADD(arena, &run->worst_pairs);

    struct nettest_pair *slot = &run->worst_pairs.items[place];
    memmove(slot + 1, slot, (run->worst_pairs.count - place - 1) * sizeof *slot);
    *slot = pair;
}

void outliers_find(struct arena *arena, struct nettest_run *run, const struct meetings *meetings)
{
    judge_nodes(run, meetings);
    for (uint32_t node = 0; node < run->nodes.count; node++) {
        const struct meetings *own = &meetings[node];
        for (size_t round = 0; round < SURVEY_ROUNDS; round++) {
            struct nettest_pair pair = { node, own->partners[round], own->latency[round],
                                         own->bandwidth[round] };
            if (!isnan(pair.latency) && pair.first < pair.second)
                rank_pair(arena, run, pair);
        }
    }
}
