/* The switches of one height above a test's nodes, and who meets whom in the survey of them. */
#pragma once

#include "common/bundle/nettest.h"
#include "common/bundle/topology.h"

enum { MOST_TIERS = 4, UPLINK_ROUNDS = 6 };

struct tier {
    uint32_t *switch_of; /* by node, from 0 */
    size_t first;        /* where its switches begin among the run's */
    /* Set by tier_list_members. Switch s has members[begin[s]] up to members[begin[s + 1]]. */
    uint32_t count, *begin, *members;
};

/*
 * Adds to the run the leaves above its nodes, and the switches of each height that joins some of
 * those below. Returns how many of these tiers have several switches; the leaves come first. If any
 * node's path is empty, it adds nothing.
 */
uint32_t tiers_find(struct arena *arena, struct nettest_run *run, const struct switch_path *paths,
                    struct tier tiers[MOST_TIERS]);

/* From switch_of alone. */
void tier_list_members(struct arena *arena, struct tier *tier, uint32_t nodes);

/*
 * How many pairs cross an uplink when it is filled: as many for each switch, so that they compare.
 * Two switches have nobody to be compared with, and get 1.
 */
uint32_t tier_streams(const struct tier *tier);

/* Each gives a node, or NO_PARTNER. Outside, so many of each switch's nodes have a partner. */
uint32_t tier_partner_inside(const struct tier *tier, uint32_t node, uint32_t round);
uint32_t tier_partner_outside(const struct tier *tier, uint32_t node, uint32_t round,
                              uint32_t streams);
