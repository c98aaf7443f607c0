/* Finds slow uplinks in a survey of switches, as stats/outliers.h finds slow nodes. */
#pragma once

#include "nettest/tiers.h"

/* One node's figures by round, NaN where it had no partner or the time was up. */
struct crossings {
    /* With a node under its own switch. */
    double inside_latency[UPLINK_ROUNDS], inside_bandwidth[UPLINK_ROUNDS];
    /* As the only pair on the uplink, and as one of tier_streams. */
    double latency[UPLINK_ROUNDS], bandwidth[UPLINK_ROUNDS], full_bandwidth[UPLINK_ROUNDS];
};

struct crossings crossings_unknown(void);

/*
 * Fills in the switches of tiers[level], from an item for each node. Call it for the leaves first,
 * and after outliers_find: it clears the nodes that are slow only beyond their switch.
 */
void uplinks_judge(struct nettest_run *run, const struct tier *tiers, uint32_t level,
                   const struct crossings *nodes);
