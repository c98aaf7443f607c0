/* Peers summed by node. This is in C because a large job has too many pairs of ranks for SQL. */
#include "common/ranklist.h"
#include "store/statement.h"
#include "store/table.h"

/* Node 0 of each map has no name, and stands for ranks whose node is not known. */
struct node {
    const char *name;
    uint64_t leaf; /* its switch, or UNKNOWN */
    bool touched;
    uint64_t messages[PEER_KINDS], bytes[PEER_KINDS];
};

struct placed_rank {
    uint32_t rank, node;
};

struct world_map {
    struct world_map *next;
    struct arena *arena;
    uint64_t world;
    LIST(struct node) nodes;
    LIST(struct placed_rank) ranks;
    LIST(uint32_t) touched;
};

enum { BUCKETS = 4096 };

/* A job can have tens of thousands of worlds. */
struct maps {
    struct world_map *buckets[BUCKETS];
};

static int add_node(void *context, const struct row *row)
{
    struct world_map *map = context;
    struct ranklist list = { 0 };
    const char *name = row_text(row, "node");
    const struct value *leaf = row_value(row, "leaf");
    uint32_t node = (uint32_t)map->nodes.count;

    if (!*name || ranklist_parse(map->arena, row_text(row, "rank_list"), MAX_WORLD_SIZE, &list))
        return 0;
    *LIST_ADD(map->arena, &map->nodes) =
        (struct node){ .name = arena_printf(map->arena, "%s", name),
                       .leaf = leaf->type == VALUE_INTEGER ? (uint64_t)leaf->integer : UNKNOWN };
    EACH (rank, list.ranks)
        *LIST_ADD(map->arena, &map->ranks) = (struct placed_rank){ *rank, node };
    return 0;
}

static struct world_map *map_of(struct table_rows *rows, uint64_t world, struct error *err)
{
    struct world_map **bucket = &((struct maps *)rows->cache)->buckets[world % BUCKETS];
    struct world_map *map = *bucket;

    while (map && map->world != world)
        map = map->next;
    if (map)
        return map;
    map = arena_alloc(&rows->cache_arena, 1, sizeof *map);
    *map = (struct world_map){ *bucket, &rows->cache_arena, .world = world };
    LIST_ADD(map->arena, &map->nodes)->leaf = UNKNOWN;
    if (sql_each(rows->store, "store/world_nodes.sql", SQL_BIND({ ":world", sql_count(world) }),
                 add_node, map, err) != 0)
        return NULL;
    LIST_SORT(&map->ranks, compare_ranks);
    *bucket = map;
    return map;
}

static uint32_t node_of(const struct world_map *map, uint32_t rank)
{
    const struct placed_rank *ranks = map->ranks.items;

    if (!ranks)
        return 0;
    if (rank < map->ranks.count && ranks[rank].rank == rank)
        return ranks[rank].node;
    const struct placed_rank *found =
        bsearch(&rank, ranks, map->ranks.count, sizeof *ranks, compare_ranks);
    return found ? found->node : 0;
}

static void add_peer(struct world_map *map, const struct peer_record *peer)
{
    uint32_t index = node_of(map, peer->rank);
    struct node *node = &map->nodes.items[index];

    if (!node->touched)
        *LIST_ADD(map->arena, &map->touched) = index;
    node->touched = true;
    node->messages[peer->kind] = count_add(node->messages[peer->kind], peer->messages);
    node->bytes[peer->kind] = count_add(node->bytes[peer->kind], peer->bytes);
}

static void flush(struct table_rows *rows, struct world_map *map)
{
    EACH (index, map->touched) {
        struct node *node = &map->nodes.items[*index];
        for (int kind = 0; kind < PEER_KINDS; kind++) {
            if (!node->messages[kind] && !node->bytes[kind])
                continue;
            cell_count(rows, map->world);
            cell_text(rows, rows->bundle.step.node);
            cell_text(rows, node->name);
            cell_count(rows, (uint64_t)kind);
            cell_count(rows, node->messages[kind]);
            cell_count(rows, node->bytes[kind]);
            cell_count(rows, node->leaf);
        }
        *node = (struct node){ .name = node->name, .leaf = node->leaf };
    }
    map->touched.count = 0;
}

static int fill(struct table_rows *rows, struct error *err)
{
    if (!rows->cache)
        rows->cache = arena_alloc(&rows->cache_arena, 1, sizeof(struct maps));
    for (size_t first = 0, count; first < rows->bundle.ranks.count; first += count) {
        const struct rank_record *ranks = &rows->bundle.ranks.items[first];
        struct world_map *map = map_of(rows, table_world_id(rows, ranks), err);
        if (!map)
            return -1;
        count = bundle_world_ranks(&rows->bundle, ranks);
        for (size_t i = 0; i < count; i++)
            EACH (comm, ranks[i].comms)
                EACH (peer, comm->peers)
                    add_peer(map, peer);
        flush(rows, map);
    }
    return 0;
}

/* kind is an enum peer_kind. peer_node is NULL for peers whose node is not known. */
const struct bundle_table bundle_table_node_peers = {
    "world, node, peer_node, kind, messages, bytes, peer_leaf",
    SECTION_PEERS,
    fill,
};
