#include "nettest/uplinks.h"

#include <math.h>

#include "nettest/stats/outliers.h"

/*
 * One pair should get as much through an uplink as under one switch, however oversubscribed the
 * network is. The factors leave room for the further hops.
 */
static const double CROSSING_LATENCY_FACTOR = 3, CROSSING_BANDWIDTH_FACTOR = 2;

struct crossings crossings_unknown(void)
{
    struct crossings crossings = { .inside_latency = NAN, .inside_bandwidth = NAN };

    for (size_t round = 0; round < UPLINK_ROUNDS; round++)
        crossings.latency[round] = crossings.bandwidth[round] = crossings.full_bandwidth[round] =
            NAN;
    return crossings;
}

/* Of the rounds, the best counts: a slow node or partner spoils only some of them. */
static void summarise(struct nettest_switch *result, const uint32_t *members, uint32_t count,
                      const struct crossings *nodes)
{
    struct arena scratch = { 0 };
    double *figures = arena_alloc(&scratch, count, sizeof *figures);

    for (uint32_t i = 0; i < count; i++)
        figures[i] = nodes[members[i]].inside_latency;
    result->inside_latency = outliers_median(figures, count, UNITS_USEC);
    for (uint32_t i = 0; i < count; i++)
        figures[i] = nodes[members[i]].inside_bandwidth;
    result->inside_bandwidth = outliers_median(figures, count, UNITS_MIB_PER_SECOND);
    for (size_t round = 0; round < UPLINK_ROUNDS; round++) {
        for (uint32_t i = 0; i < count; i++) {
            const struct crossings *node = &nodes[members[i]];
            result->latency = fmin(result->latency, node->latency[round]);
            result->bandwidth = fmax(result->bandwidth, node->bandwidth[round]);
            figures[i] = node->full_bandwidth[round];
        }
        result->full_bandwidth =
            fmax(result->full_bandwidth, outliers_median(figures, count, UNITS_MIB_PER_SECOND));
    }
    arena_free(&scratch);
}

static bool is_slow_latency(const struct nettest_switch *own, double latency)
{
    return latency >= CROSSING_LATENCY_FACTOR * own->inside_latency;
}

static bool is_slow_bandwidth(const struct nettest_switch *own, double bandwidth)
{
    return bandwidth * CROSSING_BANDWIDTH_FACTOR <= own->inside_bandwidth;
}

/*
 * A slow crossing is this switch's fault if two others do better. If every switch has it, all are
 * marked, since the fault may be at either end or above them.
 */
static void judge_single_pairs(struct nettest_switch *switches, uint32_t count)
{
    double best_latency = NAN, best_bandwidth = NAN;
    bool all_latencies = true, all_bandwidths = true;

    for (const struct nettest_switch *own = switches; own < switches + count; own++) {
        best_latency = fmin(best_latency, own->latency);
        best_bandwidth = fmax(best_bandwidth, own->bandwidth);
        all_latencies &= is_slow_latency(own, own->latency);
        all_bandwidths &= is_slow_bandwidth(own, own->bandwidth);
    }
    for (struct nettest_switch *own = switches; own < switches + count; own++) {
        own->slow_latency = all_latencies || (is_slow_latency(own, own->latency) &&
                                              own->latency >= SLOW_LATENCY_FACTOR * best_latency);
        own->slow_bandwidth =
            all_bandwidths || (is_slow_bandwidth(own, own->bandwidth) &&
                               own->bandwidth * SLOW_BANDWIDTH_FACTOR <= best_bandwidth);
    }
}

/* An uplink that has lost some of its cables is slow only when it is full. */
static void judge_full_uplinks(struct nettest_switch *switches, uint32_t count)
{
    struct arena scratch = { 0 };
    double *figures = arena_alloc(&scratch, count, sizeof *figures);

    for (uint32_t i = 0; i < count; i++)
        figures[i] = switches[i].full_bandwidth;
    const double typical = outliers_median(figures, count, UNITS_MIB_PER_SECOND);
    for (struct nettest_switch *own = switches; own < switches + count; own++) {
        const double threshold = own->full_bandwidth * SLOW_BANDWIDTH_FACTOR;
        own->typical_full_bandwidth = typical;
        own->slow_when_full = count >= LEAST_NODES_TO_BLAME && threshold <= typical &&
                              threshold <= own->inside_bandwidth;
    }
    arena_free(&scratch);
}

/* In a large test, a node under a slow uplink may have had no partner but beyond it. */
static void clear_nodes(struct nettest_run *run, const struct crossings *nodes)
{
    for (size_t i = 0; i < run->nodes.count; i++) {
        struct nettest_node *node = &run->nodes.items[i];
        if (nodes[i].inside_latency < SLOW_LATENCY_FACTOR * run->typical_latency)
            node->slow_latency = false;
        if (nodes[i].inside_bandwidth * SLOW_BANDWIDTH_FACTOR > run->typical_bandwidth)
            node->slow_bandwidth = false;
    }
}

/* If all of a switch's traffic came through slow leaves, nothing is known of its own uplink. */
static void clear_parents(struct nettest_run *run, const struct tier *tier)
{
    for (uint32_t i = 0; i < tier->count; i++) {
        struct nettest_switch *own = &run->switches.items[tier->first + i];
        bool is_explained = own->height > 0;
        for (uint32_t member = tier->begin[i]; member < tier->begin[i + 1]; member++) {
            const struct nettest_node *node = &run->nodes.items[tier->members[member]];
            is_explained &= nettest_switch_is_slow(&run->switches.items[node->leaf]);
        }
        if (is_explained)
            own->slow_latency = own->slow_bandwidth = own->slow_when_full = false;
    }
}

void uplinks_judge(struct nettest_run *run, const struct tier *tier, const struct crossings *nodes)
{
    struct nettest_switch *switches = run->switches.items + tier->first;
    const uint32_t streams = tier_streams(tier);

    for (uint32_t i = 0; i < tier->count; i++) {
        switches[i].streams = streams;
        summarise(&switches[i], tier->members + tier->begin[i], tier->begin[i + 1] - tier->begin[i],
                  nodes);
    }
    judge_single_pairs(switches, tier->count);
    judge_full_uplinks(switches, tier->count);
    clear_parents(run, tier);
    clear_nodes(run, nodes);
}
