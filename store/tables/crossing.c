#include <string.h>

#include "store/table.h"

enum { NODE_OF_RANK, LEAF_OF_NODE };

#define NOWHERE UINT32_MAX

struct numbers {
    uint32_t *items;
    size_t count, capacity;
};

struct placement {
    struct numbers node_of, leaf_of;
};

static struct numbers read_numbers(struct arena *arena, const char *text)
{
    struct numbers numbers = { 0 };

    for (; text && *text; text += strspn(text, ",")) {
        *LIST_ADD(arena, &numbers) = (uint32_t)strtoul(text, NULL, 10);
        text += strcspn(text, ",");
    }
    return numbers;
}

static uint32_t look_up(const struct numbers *numbers, uint32_t index)
{
    return index < numbers->count ? numbers->items[index] : NOWHERE;
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    const struct placement *placement = rows->cache;
    const uint32_t node = look_up(&placement->node_of, rank->rank);
    const uint32_t leaf = look_up(&placement->leaf_of, node);
    uint64_t offnode = 0, offswitch = 0;

    EACH (comm, rank->comms)
        EACH (peer, comm->peers) {
            if (peer->kind != PEER_P2P || peer->rank == PEER_OTHER)
                continue;
            const uint32_t other = look_up(&placement->node_of, peer->rank);
            if (other != node)
                offnode = count_add(offnode, peer->bytes);
            if (look_up(&placement->leaf_of, other) != leaf)
                offswitch = count_add(offswitch, peer->bytes);
        }
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, offnode);
    cell_count(rows, offswitch);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct arena *arena = &rows->cache_arena;

    (void)err;
    if (!rows->cache) {
        struct placement *placement = rows->cache = arena_alloc(arena, 1, sizeof *placement);
        placement->node_of = read_numbers(arena, table_text_argument(rows, NODE_OF_RANK));
        placement->leaf_of = read_numbers(arena, table_text_argument(rows, LEAF_OF_NODE));
    }
    return table_fill_by_rank(rows, fill_rank);
}

/*
 * The point-to-point bytes that each rank would send to other nodes and to other leaf switches. The
 * arguments number each rank's node and each node's leaf, as "0,0,1,1", and are the same in all of
 * a query's calls.
 */
const struct bundle_table bundle_table_crossing = {
    "world, offnode_bytes, offswitch_bytes",
    SECTION_PEERS,
    fill,
    .arguments = 2,
};
