#include "nettest/uplinks.h"

#include <math.h>

#include "nettest/stats/outliers.h"

/*
 * One pair should get as much through an uplink as under one switch, however oversubscribed the
 * network is. The factors leave room for the further hops.
 */
static const double CROSSING_LATENCY_FACTOR = 3, CROSSING_BANDWIDTH_FACTOR = 2;

/* Fewer, as in a test that ran out of time, may all have met a slow node or a busy moment. */
enum { LEAST_CROSSINGS = 3 };

struct crossings crossings_unknown(void)
{
    struct crossings crossings;

    for (size_t round = 0; round < UPLINK_ROUNDS; round++) {
        crossings.inside_latency[round] = crossings.inside_bandwidth[round] = NAN;
        crossings.latency[round] = crossings.bandwidth[round] = NAN;
        crossings.full_bandwidth[round] = NAN;
    }
    return crossings;
}

static void leave_unjudged(struct nettest_switch *result)
{
    result->latency = result->bandwidth = result->full_bandwidth = NAN;
    result->slow_latency = result->slow_bandwidth = result->slow_when_full = false;
}

/* Medians, since one lucky round under the switch must not make all crossings look slow. */
static void summarise_inside(struct nettest_switch *result, const uint32_t *members, uint32_t count,
                             const struct crossings *nodes)
{
    struct arena scratch = { 0 };
    double *latencies = arena_alloc(&scratch, count, sizeof *latencies);
    double *bandwidths = arena_alloc(&scratch, count, sizeof *bandwidths);

    for (uint32_t i = 0; i < count; i++) {
        const struct crossings *node = &nodes[members[i]];
        latencies[i] = outliers_median(node->inside_latency, UPLINK_ROUNDS, UNITS_USEC);
        bandwidths[i] =
            outliers_median(node->inside_bandwidth, UPLINK_ROUNDS, UNITS_MIB_PER_SECOND);
    }
    result->inside_latency = outliers_median(latencies, count, UNITS_USEC);
    result->inside_bandwidth = outliers_median(bandwidths, count, UNITS_MIB_PER_SECOND);
    arena_free(&scratch);
}

/* Of the rounds, the best counts: a slow node or partner spoils only some of them. */
static void summarise_crossings(struct nettest_switch *result, const uint32_t *members,
                                uint32_t count, const struct crossings *nodes)
{
    struct arena scratch = { 0 };
    double *figures = arena_alloc(&scratch, count, sizeof *figures);
    uint32_t crossings = 0;

    for (size_t round = 0; round < UPLINK_ROUNDS; round++) {
        for (uint32_t i = 0; i < count; i++) {
            const struct crossings *node = &nodes[members[i]];
            crossings += !isnan(node->bandwidth[round]);
            result->latency = fmin(result->latency, node->latency[round]);
            result->bandwidth = fmax(result->bandwidth, node->bandwidth[round]);
            figures[i] = node->full_bandwidth[round];
        }
        result->full_bandwidth =
            fmax(result->full_bandwidth, outliers_median(figures, count, UNITS_MIB_PER_SECOND));
    }
    if (crossings < LEAST_CROSSINGS)
        leave_unjudged(result);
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
        for (size_t round = 0; round < UPLINK_ROUNDS; round++) {
            if (nodes[i].inside_latency[round] < SLOW_LATENCY_FACTOR * run->typical_latency)
                node->slow_latency = false;
            if (nodes[i].inside_bandwidth[round] * SLOW_BANDWIDTH_FACTOR > run->typical_bandwidth)
                node->slow_bandwidth = false;
        }
    }
}

/* Whether each node under a switch of tiers[level] reaches it through a slow uplink. */
static bool is_behind_slow_uplinks(const struct nettest_run *run, const struct tier *tiers,
                                   uint32_t level, uint32_t which)
{
    const struct tier *tier = &tiers[level];

    for (uint32_t member = tier->begin[which]; member < tier->begin[which + 1]; member++) {
        bool is_behind = false;
        for (const struct tier *lower = tiers; lower < tier; lower++)
            is_behind |= nettest_switch_is_slow(
                &run->switches.items[lower->first + lower->switch_of[tier->members[member]]]);
        if (!is_behind)
            return false;
    }
    return true;
}

/* Nothing is known of such a switch's own uplink, nor of a switch that has no other partner. */
static void clear_parents(struct nettest_run *run, const struct tier *tiers, uint32_t level)
{
    const struct tier *tier = &tiers[level];
    struct nettest_switch *switches = run->switches.items + tier->first;
    uint32_t left = tier->count;

    for (uint32_t i = 0; i < tier->count; i++)
        if (is_behind_slow_uplinks(run, tiers, level, i)) {
            leave_unjudged(&switches[i]);
            left--;
        }
    for (uint32_t i = 0; i < tier->count && left == 1; i++)
        leave_unjudged(&switches[i]);
}

void uplinks_judge(struct nettest_run *run, const struct tier *tiers, uint32_t level,
                   const struct crossings *nodes)
{
    const struct tier *tier = &tiers[level];
    struct nettest_switch *switches = run->switches.items + tier->first;
    const uint32_t streams = tier_streams(tier);

    for (uint32_t i = 0; i < tier->count; i++) {
        const uint32_t *members = tier->members + tier->begin[i];
        const uint32_t count = tier->begin[i + 1] - tier->begin[i];
        switches[i].streams = streams;
        summarise_inside(&switches[i], members, count, nodes);
        summarise_crossings(&switches[i], members, count, nodes);
    }
    judge_single_pairs(switches, tier->count);
    judge_full_uplinks(switches, tier->count);
    clear_parents(run, tiers, level);
    clear_nodes(run, nodes);
}
