#include "report/placement/graph.h"

#include <stdbool.h>
#include <stdlib.h>

static bool can_cross(const struct flow *flow)
{
    return flow->from != flow->to && flow->bytes > 0;
}

static int by_peer(const void *left, const void *right)
{
    const struct link *a = left, *b = right;
    return (a->peer > b->peer) - (a->peer < b->peer);
}

static void merge_repeated_links(struct graph *graph)
{
    size_t kept = 0;
    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        size_t begin = graph->first[rank], end = graph->first[rank + 1];
        qsort(graph->links + begin, end - begin, sizeof *graph->links, by_peer);
        graph->first[rank] = kept;
        for (size_t i = begin; i < end; i++) {
            if (i > begin && graph->links[kept - 1].peer == graph->links[i].peer)
                graph->links[kept - 1].bytes += graph->links[i].bytes;
            else
                graph->links[kept++] = graph->links[i];
        }
    }
    graph->first[graph->ranks] = kept;
}

struct graph graph_from_flows(struct arena *arena, uint32_t ranks, const struct flow *flows,
                              size_t count)
{
    struct graph graph = { ranks, arena_alloc(arena, ranks + 1, sizeof *graph.first), NULL };
    for (size_t i = 0; i < count; i++) {
        graph.first[flows[i].from] += can_cross(&flows[i]);
        graph.first[flows[i].to] += can_cross(&flows[i]);
    }
    for (uint32_t rank = 0; rank < ranks; rank++)
        graph.first[rank + 1] += graph.first[rank];

    /* Each entry of first is now its rank's end, and is filled backwards to its beginning. */
    graph.links = arena_alloc(arena, graph.first[ranks] + 1, sizeof *graph.links);
    for (size_t i = 0; i < count; i++) {
        const struct flow *flow = &flows[i];
        if (!can_cross(flow))
            continue;
        graph.links[--graph.first[flow->from]] = (struct link){ flow->to, flow->bytes };
        graph.links[--graph.first[flow->to]] = (struct link){ flow->from, flow->bytes };
    }
    merge_repeated_links(&graph);
    return graph;
}

uint64_t graph_offnode_bytes(const struct graph *graph, const uint32_t *node_of)
{
    uint64_t bytes = 0;
    for (uint32_t rank = 0; rank < graph->ranks; rank++)
        EACH_LINK(link, graph, rank)
    if (link->peer > rank && node_of[link->peer] != node_of[rank])
        bytes += link->bytes;
    return bytes;
}
