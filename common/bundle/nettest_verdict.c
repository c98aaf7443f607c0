#include "common/bundle/nettest_verdict.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_NODES_NAMED = 8 };

/* Ordered by how much each says against the network. */
enum effect { UNKNOWN_EFFECT, NONE, FASTER, SLIGHT, UNCLEAR, MODERATE, HIGH, SEVERE };

static const double MODERATE_FROM = 1.25, HIGH_FROM = 2, SEVERE_FROM = 5;
/* Without an interval, as in an import, a factor that prints as 1.0 counts as 1. */
static const double ROUNDING = 0.05;

static enum effect effect_of(const struct nettest_impact *impact)
{
    double low = isnan(impact->low) ? impact->factor - ROUNDING : impact->low;
    double high = isnan(impact->high) ? impact->factor + ROUNDING : impact->high;

    if (isnan(impact->factor))
        return UNKNOWN_EFFECT;
    if (high < 1)
        return FASTER;
    if (low <= 1)
        return high < MODERATE_FROM ? NONE : UNCLEAR;
    if (impact->factor < HIGH_FROM)
        return impact->factor < MODERATE_FROM ? SLIGHT : MODERATE;
    return impact->factor < SEVERE_FROM ? HIGH : SEVERE;
}

const char *nettest_effect(const struct nettest_impact *impact)
{
    static const char *const words[] = { NULL,      "none",     "faster", "slight",
                                         "unclear", "moderate", "high",   "severe" };

    return words[effect_of(impact)];
}

static const char *add_line(struct arena *arena, const char *text, const char *line)
{
    if (!text || !line)
        return text ? text : line;
    return arena_printf(arena, "%s\n%s", text, line);
}

struct worst {
    enum effect effect;
    const struct nettest_result *result;
    const struct nettest_impact *impact;
};

static struct worst find_worst(const struct nettest_run *run, bool in_tail)
{
    struct worst worst = { UNKNOWN_EFFECT, NULL, NULL };

    EACH (result, run->results) {
        const struct nettest_impact *impact = in_tail ? &result->impact_p99 : &result->impact_avg;
        enum effect effect = effect_of(impact);
        if (effect > worst.effect ||
            (effect == worst.effect && worst.impact && impact->factor > worst.impact->factor))
            worst = (struct worst){ effect, result, impact };
    }
    return worst;
}

static const char *describe(struct arena *arena, const struct worst *worst, const char *figure)
{
    const struct nettest_impact *impact = worst->impact;
    const char *interval = isnan(impact->low)
                               ? "no confidence interval"
                               : arena_printf(arena, "%.2f to %.2f", impact->low, impact->high);

    return arena_printf(arena, "the %s of %.64s is %.2f times worse under load (%s)", figure,
                        worst->result->test, impact->factor, interval);
}

static const char *judge_means(struct arena *arena, const struct worst *mean)
{
    if (mean->effect == UNKNOWN_EFFECT)
        return NULL;
    if (mean->effect <= FASTER)
        return "Congestion did not measurably slow any test on average.";

    const char *evidence = describe(arena, mean, "mean");
    if (mean->effect == UNCLEAR)
        return arena_printf(arena,
                            "The impact of congestion cannot be told from 1: %s. A longer "
                            "--time narrows the interval.",
                            evidence);
    return arena_printf(arena, "The impact of congestion is %s: %s.", nettest_effect(mean->impact),
                        evidence);
}

static const char *judge_load(struct arena *arena, const struct nettest_run *run)
{
    struct worst mean = find_worst(run, false), tail = find_worst(run, true);
    const char *text = judge_means(arena, &mean);

    if (tail.effect < MODERATE || tail.effect <= mean.effect)
        return text;
    return add_line(arena, text,
                    arena_printf(arena, "In the slow tail the impact is %s: %s.",
                                 nettest_effect(tail.impact),
                                 describe(arena, &tail, "99th percentile")));
}

static const char *describe_node(struct arena *arena, const struct nettest_run *run,
                                 const struct nettest_node *node)
{
    const char *latency = arena_printf(arena, "%.1f usec against a typical %.1f", node->latency,
                                       run->typical_latency);
    const char *bandwidth = arena_printf(arena, "%.1f MiB/s against a typical %.1f",
                                         node->bandwidth, run->typical_bandwidth);

    const struct nettest_switch *leaf =
        node->leaf == UNKNOWN ? NULL : &run->switches.items[node->leaf];
    const char *doubt =
        leaf && leaf->nodes == 1
            ? arena_printf(arena, " No other node under %.255s took part, so it may be the uplink.",
                           leaf->name)
            : "";

    return arena_printf(arena, "Node %.255s is slow with every partner: %s%s%s.%s", node->name,
                        node->slow_latency ? latency : "",
                        node->slow_latency && node->slow_bandwidth ? ", and " : "",
                        node->slow_bandwidth ? bandwidth : "", doubt);
}

static const char *judge_nodes(struct arena *arena, const struct nettest_run *run)
{
    const char *text = NULL;
    size_t slow = 0, surveyed = 0;

    EACH (node, run->nodes) {
        surveyed += !isnan(node->latency);
        if ((node->slow_latency || node->slow_bandwidth) && ++slow <= MOST_NODES_NAMED)
            text = add_line(arena, text, describe_node(arena, run, node));
    }
    if (slow > MOST_NODES_NAMED)
        return arena_printf(arena,
                            "%s\n%zu more are slow; \"mpiacct nettest --by node\" lists them.",
                            text, slow - MOST_NODES_NAMED);
    if (slow > 0 || surveyed == 0)
        return text;
    if (surveyed < LEAST_NODES_TO_BLAME)
        return "It takes three nodes to tell which one is slow.";
    return arena_printf(arena, "None of the %zu nodes stands out as slow.", surveyed);
}

static const char *uplink_figures(struct arena *arena, const struct nettest_switch *slow)
{
    if (slow->slow_bandwidth)
        return arena_printf(arena, "%.1f MiB/s against %.1f within a switch", slow->bandwidth,
                            slow->inside_bandwidth);
    if (slow->slow_latency)
        return arena_printf(arena, "%.1f usec against %.1f within a switch", slow->latency,
                            slow->inside_latency);
    return arena_printf(arena, "%.1f MiB/s for each of %" PRIu64 " pairs against a typical %.1f",
                        slow->full_bandwidth, slow->streams, slow->typical_full_bandwidth);
}

/*
 * A higher switch that had no nodes but the child's, or NULL. The switches of each height are in
 * the same order, so a switch's place is the number of nodes under those before it.
 */
static const struct nettest_switch *parent_of_only_child(const struct nettest_run *run,
                                                         const struct nettest_switch *child)
{
    uint64_t height = 0, place = 0, child_place = 0;

    EACH (each, run->switches) {
        place = each->height == height ? place : 0;
        height = each->height;
        if (each == child)
            child_place = place;
        if (height > child->height && place == child_place && each->nodes == child->nodes)
            return each;
        place += each->nodes;
    }
    return NULL;
}

static const char *describe_uplink(struct arena *arena, const struct nettest_run *run,
                                   const struct nettest_switch *slow)
{
    const struct nettest_switch *parent = parent_of_only_child(run, slow);
    const char *doubt =
        parent
            ? arena_printf(
                  arena, " It may be a link beyond %.255s, under which no other switch took part.",
                  parent->name)
            : "";

    return arena_printf(arena, "The uplink of %.255s is slow with every partner: %s.%s", slow->name,
                        uplink_figures(arena, slow), doubt);
}

/* Of the switches of one height. */
static const char *judge_tier(struct arena *arena, const struct nettest_run *run,
                              const struct nettest_switch *first, size_t count)
{
    const char *text = NULL;
    size_t slow = 0;

    for (const struct nettest_switch *each = first; each < first + count; each++)
        if (nettest_switch_is_slow(each) && ++slow <= MOST_NODES_NAMED)
            text = add_line(arena, text, describe_uplink(arena, run, each));
    if (slow == count && count == 2)
        return arena_printf(arena,
                            "The uplink between %.255s and %.255s is slow: %s. It takes three "
                            "switches to tell at which end.",
                            first[0].name, first[1].name, uplink_figures(arena, first));
    if (slow == count)
        return arena_printf(arena,
                            "The uplinks of all %zu switches are slow, or what joins them is: from "
                            "%.255s, %s.",
                            count, first->name, uplink_figures(arena, first));
    if (slow > MOST_NODES_NAMED)
        return arena_printf(arena,
                            "%s\n%zu more are slow; \"mpiacct nettest --by switch\" lists them.",
                            text, slow - MOST_NODES_NAMED);
    return text;
}

static const char *judge_uplinks(struct arena *arena, const struct nettest_run *run)
{
    const struct nettest_switch *switches = run->switches.items;
    const char *text = NULL;
    size_t crossed = 0, compared = 0;

    for (size_t first = 0, end = 0; first < run->switches.count; first = end) {
        for (; end < run->switches.count && switches[end].height == switches[first].height; end++) {
            crossed += !isnan(switches[end].latency);
            compared += !isnan(switches[end].latency) && !isnan(switches[end].inside_latency);
        }
        text = add_line(arena, text, judge_tier(arena, run, &switches[first], end - first));
    }
    if (text || crossed == 0)
        return text;
    if (compared < crossed)
        return "It takes two nodes under a switch to judge its uplink.";
    return arena_printf(arena, "None of the %zu uplinks stands out as slow.", crossed);
}

const char *nettest_verdict(struct arena *arena, const struct nettest_run *run)
{
    const char *text = add_line(arena, judge_load(arena, run), judge_nodes(arena, run));

    text = add_line(arena, text, judge_uplinks(arena, run));
    if (!run->problem)
        return text;
    return add_line(arena, text, arena_printf(arena, "The run is incomplete: %s.", run->problem));
}
