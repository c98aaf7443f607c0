#include <string.h>

#include "store/table.h"

enum { BEFORE, AFTER, LEAF_OF_NODE };

#define NOWHERE UINT32_MAX

struct numbers {
    uint32_t *items;
    size_t count, capacity;
};

struct placement {
    struct numbers node_of[2], leaf_of;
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

static void add_row(struct table_rows *rows, const struct rank_record *rank, size_t map)
{
    const struct placement *placement = rows->cache;
    const struct numbers node_of = placement->node_of[map], leaf_of = placement->leaf_of;
    const uint32_t node = look_up(&node_of, rank->rank), leaf = look_up(&leaf_of, node);
    uint64_t offnode = 0, offswitch = 0;

    EACH (comm, rank->comms)
        EACH (peer, comm->peers) {
            if (peer->kind != PEER_P2P || peer->rank == PEER_OTHER)
                continue;
            const uint32_t other = look_up(&node_of, peer->rank);
            offnode = count_add(offnode, peer->bytes * (other != node));
            offswitch = count_add(offswitch, peer->bytes * (look_up(&leaf_of, other) != leaf));
        }
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, map);
    cell_count(rows, offnode);
    cell_count(rows, offswitch);
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    add_row(rows, rank, BEFORE);
    add_row(rows, rank, AFTER);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct arena *arena = &rows->cache_arena;

    (void)err;
    if (!rows->cache) {
        struct placement *placement = rows->cache = arena_alloc(arena, 1, sizeof *placement);
        for (int map = BEFORE; map <= AFTER; map++)
            placement->node_of[map] = read_numbers(arena, table_text_argument(rows, map));
        placement->leaf_of = read_numbers(arena, table_text_argument(rows, LEAF_OF_NODE));
    }
    return table_fill_by_rank(rows, fill_rank);
}

/*
 * The point-to-point bytes that each rank would send to other nodes and to other leaf switches. The
 * arguments number each rank's node before and after a move, and each node's leaf, as "0,0,1,1",
 * and are the same in all of a query's calls.
 */
const struct bundle_table bundle_table_crossing = {
    "world, is_after, offnode_bytes, offswitch_bytes",
    SECTION_PEERS,
    fill,
    .arguments = 3,
};
