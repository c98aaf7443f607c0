/* How the nodes of a placement hang together under switches. */
#pragma once

#include <stdint.h>

#include "common/hostlist.h"

struct fabric {
    uint32_t nodes, leaves; /* leaves is 0 unless the switch of every node is known */
    uint32_t *leaf_of;      /* by node */
    uint32_t *order;        /* the nodes, so that those under any one switch are consecutive */
    /* By place in that order: how high the way to the node before it climbs; 0 under one leaf. */
    uint32_t *height;
};

/* Gathers the switches above some hosts. */
struct fabric_draft;
struct fabric_draft *fabric_begin(struct arena *arena, const struct hosts *hosts);

/* Give a node's switches from the top down. A node that is not among the hosts is ignored. */
void fabric_add(struct fabric_draft *draft, const char *node, const char *switch_name);

/* Adds what "scontrol show topology" printed, for a tree or for blocks. */
void fabric_add_listing(struct fabric_draft *draft, const char *listing);

struct fabric fabric_finish(struct fabric_draft *draft);
