/*
 * METIS balances its parts only roughly, and a node has no room for one rank more. So the nodes are
 * halved again and again, and each of METIS's bisections is made exact before the next. The
 * first cuts run between switches, from the top down.
 */
#include "report/placement/partition.h"

#include <string.h>
#include <sys/param.h>

#include "report/placement/balance.h"
#include "report/placement/bisect.h"

/* Small graphs can afford more tries at each bisection. */
enum { TRY_BUDGET = 1 << 20, MOST_TRIES = 16 };

struct search {
    const uint32_t *room;   /* ranks per node */
    const uint32_t *height; /* as in struct fabric; NULL without switches */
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

/* How many nodes go to the left: the cut under the highest switch, as near the middle as it gets.
 */
static uint32_t choose_cut(const struct search *search, const struct group *group, uint32_t *height)
{
    const uint32_t middle = group->nodes / 2;
    uint32_t best = middle;

    *height = 0;
    for (uint32_t cut = 1; search->height && cut < group->nodes; cut++) {
        const uint32_t here = search->height[group->first_node + cut];
        if (here > *height ||
            (here == *height && labs((long)cut - middle) < labs((long)best - middle))) {
            *height = here;
            best = cut;
        }
    }
    return best;
}

static int place(const struct search *search, const struct group *group, struct error *err)
{
    const struct graph *graph = &group->graph;
    uint32_t height;
    const uint32_t left_nodes = choose_cut(search, group, &height);
    bool any_map_will_do = group->nodes == 1 || (group->nodes == graph->ranks && height == 0) ||
                           graph->first[graph->ranks] == 0;
    if (any_map_will_do) {
        fill_in_order(search, group);
        return 0;
    }

    uint32_t left = 0;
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

uint64_t partition_offswitch_bytes(const struct graph *graph, const struct fabric *fabric,
                                   const uint32_t *node_of)
{
    struct arena arena = { 0 };
    uint32_t *leaf_of = arena_alloc(&arena, graph->ranks, sizeof *leaf_of);

    for (uint32_t rank = 0; fabric->leaves && rank < graph->ranks; rank++)
        leaf_of[rank] = fabric->leaf_of[node_of[rank]];
    const uint64_t bytes = graph_offnode_bytes(graph, leaf_of);
    arena_free(&arena);
    return bytes;
}

static void keep_if_better(const struct graph *graph, const struct fabric *fabric,
                           const uint32_t *found, uint32_t *node_of)
{
    const uint64_t before = graph_offnode_bytes(graph, node_of);
    const uint64_t after = graph_offnode_bytes(graph, found);

    if (after <= before && after + partition_offswitch_bytes(graph, fabric, found) <
                               before + partition_offswitch_bytes(graph, fabric, node_of))
        memcpy(node_of, found, graph->ranks * sizeof *node_of);
}

static uint32_t node_at(const struct fabric *fabric, uint32_t place)
{
    return fabric->leaves ? fabric->order[place] : place;
}

/* Gives each vertex one of the places, whose seats add up to the number of vertices. */
static int seat(struct arena *arena, const struct graph *graph, uint32_t places,
                const uint32_t *seats, const uint32_t *height, uint32_t *place_of,
                struct error *err)
{
    const struct search search = { seats, height, place_of, affordable_tries(graph) };
    struct group all = { *graph, arena_alloc(arena, graph->ranks, sizeof(uint32_t)), 0, places };

    for (uint32_t rank = 0; rank < graph->ranks; rank++)
        all.world_rank[rank] = rank;
    return place(&search, &all, err);
}

static int move_ranks(struct arena *arena, const struct graph *graph, const struct fabric *fabric,
                      const uint32_t *room, uint32_t *node_of, struct error *err)
{
    uint32_t *seats = arena_alloc(arena, fabric->nodes, sizeof *seats);
    uint32_t *found = arena_alloc(arena, graph->ranks, sizeof *found);

    for (uint32_t place = 0; place < fabric->nodes; place++)
        seats[place] = room[node_at(fabric, place)];
    if (seat(arena, graph, fabric->nodes, seats, fabric->height, found, err) != 0)
        return -1;
    for (uint32_t rank = 0; rank < graph->ranks; rank++)
        found[rank] = node_at(fabric, found[rank]);
    keep_if_better(graph, fabric, found, node_of);
    return 0;
}

/* The nodes that can trade all of their ranks, since they have equally many. */
struct traders {
    uint32_t count;
    uint32_t *nodes, *height; /* in the fabric's order */
    uint32_t *number;         /* by node: its index in those, or NO_TRADER */
};

#define NO_TRADER UINT32_MAX

static struct traders find_traders(struct arena *arena, const struct fabric *fabric,
                                   const uint32_t *room, uint32_t ranks)
{
    struct traders traders = {
        .nodes = arena_alloc(arena, fabric->nodes, sizeof *traders.nodes),
        .height = arena_alloc(arena, fabric->nodes, sizeof *traders.height),
        .number = arena_alloc(arena, fabric->nodes, sizeof *traders.number),
    };
    uint32_t *nodes_with = arena_alloc(arena, ranks + 1, sizeof *nodes_with), usual = 0;

    for (uint32_t node = 0; node < fabric->nodes; node++)
        if (++nodes_with[room[node]] > nodes_with[usual])
            usual = room[node];
    for (uint32_t place = 0; place < fabric->nodes; place++) {
        const uint32_t node = fabric->order[place];
        traders.height[traders.count] = MAX(traders.height[traders.count], fabric->height[place]);
        traders.number[node] = room[node] == usual ? traders.count : NO_TRADER;
        if (room[node] == usual)
            traders.nodes[traders.count++] = node;
    }
    return traders;
}

static struct graph between_traders(struct arena *arena, const struct graph *graph,
                                    const struct traders *traders, const uint32_t *node_of)
{
    LIST(struct flow) flows = { 0 };

    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        EACH_LINK(link, graph, rank)
        {
            const struct flow flow = { traders->number[node_of[rank]],
                                       traders->number[node_of[link->peer]], link->bytes };
            if (flow.from < flow.to && flow.to != NO_TRADER)
                *LIST_ADD(arena, &flows) = flow;
        }
    }
    return graph_from_flows(arena, traders->count, flows.items, flows.count);
}

/* This leaves the off-node bytes as they are, so it also helps a map that METIS cannot match. */
static int move_nodes(struct arena *arena, const struct graph *graph, const struct fabric *fabric,
                      const uint32_t *room, uint32_t *node_of, struct error *err)
{
    const struct traders traders = find_traders(arena, fabric, room, graph->ranks);
    const struct graph nodes = between_traders(arena, graph, &traders, node_of);
    uint32_t *seats = arena_alloc(arena, traders.count, sizeof *seats);
    uint32_t *goes_to = arena_alloc(arena, traders.count, sizeof *goes_to);
    uint32_t *found = arena_alloc(arena, graph->ranks, sizeof *found);

    for (uint32_t place = 0; place < traders.count; place++)
        seats[place] = 1;
    if (seat(arena, &nodes, traders.count, seats, traders.height, goes_to, err) != 0)
        return -1;
    for (uint32_t rank = 0; rank < graph->ranks; rank++) {
        const uint32_t trader = traders.number[node_of[rank]];
        found[rank] = trader == NO_TRADER ? node_of[rank] : traders.nodes[goes_to[trader]];
    }
    keep_if_better(graph, fabric, found, node_of);
    return 0;
}

int partition_improve(const struct graph *graph, const struct fabric *fabric, uint32_t *node_of,
                      struct error *err)
{
    struct arena arena = { 0 };
    uint32_t *room = arena_alloc(&arena, fabric->nodes, sizeof *room);

    for (uint32_t rank = 0; rank < graph->ranks; rank++)
        room[node_of[rank]]++;
    int status = move_ranks(&arena, graph, fabric, room, node_of, err);
    if (status == 0 && fabric->leaves > 1)
        status = move_nodes(&arena, graph, fabric, room, node_of, err);
    arena_free(&arena);
    return status;
}
