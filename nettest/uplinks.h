/* Finds slow uplinks in a survey of switches, as stats/outliers.h finds slow nodes. */
#pragma once

#include "nettest/tiers.h"

/* One node's figures, NaN where it had no partner. */
struct crossings {
    double inside_latency, inside_bandwidth; /* the best with any node under its own switch */
    /* By round: as the only pair on the uplink, and as one of tier_streams. */
    double latency[UPLINK_ROUNDS], bandwidth[UPLINK_ROUNDS], full_bandwidth[UPLINK_ROUNDS];
};

struct crossings crossings_unknown(void);

/*
 * Fills in the tier's switches, from an item for each node. Call it after outliers_find: it clears
 * the nodes that are slow only beyond their switch.
 */
void uplinks_judge(struct nettest_run *run, const struct tier *tier, const struct crossings *nodes);
