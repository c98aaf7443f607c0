/*
 * METIS balances its parts only roughly, and a node has no room for one rank more. So the nodes are
 * halved again and again, and each of METIS's bisections is made exact before the next.
 */
#include "report/placement/partition.h"

#include <string.h>

#include "report/placement/balance.h"
#include "report/placement/bisect.h"

/* Small graphs can afford more tries at each bisection. */
enum { TRY_BUDGET = 1 << 20, MOST_TRIES = 16 };

struct search {
    const uint32_t *room; /* ranks per node */
    uint32_t *node_of;
    unsigned tries;
};

/* Some of the job's ranks, renumbered from 0, and the nodes that they are to fill. */
struct group {
    struct graph graph;
    uint32_t *world_rank;
    uint32_t first_node, nodes;
};

/* Fills in half's graph and ranks: those of whole that are on the wanted side. */
static void take_side(struct arena *arena, const struct group *whole, const uint32_t *side,
                      uint32_t wanted, struct group *half)
{
    const struct graph *from = &whole->graph;
    struct graph *to = &half->graph;
    uint32_t *number = arena_alloc(arena, from->ranks, sizeof *number);
    size_t most_links = 1;
    for (uint32_t rank = 0; rank < from->ranks; rank++) {
        if (side[rank] != wanted)
            continue;
        number[rank] = to->ranks++;
        most_links += from->first[rank + 1] - from->first[rank];
    }

    half->world_rank = arena_alloc(arena, to->ranks, sizeof *half->world_rank);
    to->first = arena_alloc(arena, to->ranks + 1, sizeof *to->first);
    to->links = arena_alloc(arena, most_links, sizeof *to->links);
    size_t links = 0;
    for (uint32_t rank = 0; rank < from->ranks; rank++) {
        if (side[rank] != wanted)
            continue;
        EACH_LINK(link, from, rank)
        if (side[link->peer] == wanted)
            to->links[links++] = (struct link){ number[link->peer], link->bytes };
        to->first[number[rank] + 1] = links;
        half->world_rank[number[rank]] = whole->world_rank[rank];
    }
}

static void fill_in_order(const struct search *search, const struct group *group)
{
    uint32_t rank = 0;
    for (uint32_t node = group->first_node; node < group->first_node + group->nodes; node++)
        for (uint32_t seat = 0; seat < search->room[node]; seat++)
            search->node_of[group->world_rank[rank++]] = node;
}

static int place(const struct search *search, const struct group *group, struct error *err)
{
    const struct graph *graph = &group->graph;
    bool any_map_will_do =
        group->nodes == 1 || group->nodes == graph->ranks || graph->first[graph->ranks] == 0;
    if (any_map_will_do) {
        fill_in_order(search, group);
        return 0;
    }

    uint32_t left_nodes = group->nodes / 2, left = 0;
    for (uint32_t node = 0; node < left_nodes; node++)
        left += search->room[group->first_node + node];
    struct group halves[] = {
        { .first_node = group->first_node, .nodes = left_nodes },
        { .first_node = group->first_node + left_nodes, .nodes = group->nodes - left_nodes },
    };

    struct arena arena = { 0 };
    uint32_t *side = arena_alloc(&arena, graph->ranks, sizeof *side);
    int status = bisect(graph, left, search->tries, side, err);
    if (status == 0)
        balance_exactly(graph, left, side);
    for (uint32_t half = 0; half < LENGTH(halves) && status == 0; half++) {
        take_side(&arena, group, side, half, &halves[half]);
        status = place(search, &halves[half], err);
    }
    arena_free(&arena);
    return status;
}

static unsigned affordable_tries(const struct graph *graph)
{
    size_t tries = 1 + TRY_BUDGET / (graph->ranks + graph->first[graph->ranks]);
    return tries < MOST_TRIES ? (unsigned)tries : MOST_TRIES;
}

int partition_improve(const struct graph *graph, uint32_t nodes, uint32_t *node_of,
                      struct error *err)
{
    struct arena arena = { 0 };
    uint32_t *room = arena_alloc(&arena, nodes, sizeof *room);
    uint32_t *found = arena_alloc(&arena, graph->ranks, sizeof *found);
    struct group all = { *graph, arena_alloc(&arena, graph->ranks, sizeof(uint32_t)), 0, nodes };
    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        room[node_of[rank]]++;
        all.world_rank[rank] = rank;
    }

    int status = place(&(struct search){ room, found, affordable_tries(graph) }, &all, err);
    if (status == 0 && graph_offnode_bytes(graph, found) < graph_offnode_bytes(graph, node_of))
        memcpy(node_of, found, graph->ranks * sizeof *node_of);
    arena_free(&arena);
    return status;
}
