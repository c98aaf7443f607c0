/* Who talks to whom: the bytes between each pair of ranks, both directions summed. */
#pragma once

#include <stdint.h>

#include "common/arena.h"

struct flow {
    uint32_t from, to;
    uint64_t bytes;
};

struct link {
    uint32_t peer;
    uint64_t bytes;
};

/* Rank r has links[first[r]] up to links[first[r + 1]]: one per peer, and none to itself. */
struct graph {
    uint32_t ranks;
    size_t *first;
    struct link *links;
};

#define EACH_LINK(item, graph, rank)                                                               \
    for (const struct link *(item) = (graph)->links + (graph)->first[rank];                        \
         (item) < (graph)->links + (graph)->first[(rank) + 1]; (item)++)

/* Flows may repeat. Both of their ends are below ranks, and their bytes sum to under 2^62. */
struct graph graph_from_flows(struct arena *arena, uint32_t ranks, const struct flow *flows,
                              size_t count);

/* The bytes between ranks that node_of puts on different nodes. */
uint64_t graph_offnode_bytes(const struct graph *graph, const uint32_t *node_of);
