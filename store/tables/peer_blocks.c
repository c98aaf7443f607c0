/*
 * Peers summed over square blocks of ranks, for pictures of the matrix. A sparse matrix keeps
 * single ranks, and a dense one gets blocks large enough that a whole world has about WORLD_CELLS
 * of them.
 */
#include <sys/param.h>

#include "store/table.h"

enum {
    COARSEST_SIDE = 256, /* blocks are not doubled once there are this few to a side */
    FINEST_SIDE = 1 << 16,
    WORLD_CELLS = COARSEST_SIDE * COARSEST_SIDE,
    OTHER_BLOCK = FINEST_SIDE, /* for PEER_OTHER */
};

struct cell {
    uint32_t block, peer_block;
    uint64_t messages, bytes, pair_bytes;
};

struct blocks {
    struct arena *arena;
    uint32_t kind, shift;
    LIST(struct cell) cells;
    uint64_t *sent; /* by one rank to each peer, over its communicators; zero between ranks */
    size_t sent_size;
    size_t place[FINEST_SIDE + 1]; /* in cells, by peer block; checked before use, never cleared */
};

static void add_peer(struct blocks *blocks, uint32_t block, const struct peer_record *peer)
{
    uint32_t peer_block = peer->rank == PEER_OTHER ? OTHER_BLOCK : peer->rank >> blocks->shift;
    size_t *place = &blocks->place[peer_block];

    if (*place >= blocks->cells.count || blocks->cells.items[*place].block != block ||
        blocks->cells.items[*place].peer_block != peer_block) {
        *place = blocks->cells.count;
        *LIST_ADD(blocks->arena, &blocks->cells) = (struct cell){ block, peer_block, 0, 0, 0 };
    }
    struct cell *cell = &blocks->cells.items[*place];
    cell->messages = count_add(cell->messages, peer->messages);
    cell->bytes = count_add(cell->bytes, peer->bytes);
    if (peer->rank < blocks->sent_size) {
        blocks->sent[peer->rank] = count_add(blocks->sent[peer->rank], peer->bytes);
        cell->pair_bytes = MAX(cell->pair_bytes, blocks->sent[peer->rank]);
    }
}

static void add_rank(struct blocks *blocks, const struct rank_record *rank)
{
    EACH (comm, rank->comms)
        EACH (peer, comm->peers)
            if (peer->kind == blocks->kind)
                add_peer(blocks, rank->rank >> blocks->shift, peer);
    EACH (comm, rank->comms)
        EACH (peer, comm->peers)
            if (peer->kind == blocks->kind && peer->rank < blocks->sent_size)
                blocks->sent[peer->rank] = 0;
}

/* Sums the ranks' peers at blocks->shift. Gives up once they exceed their share of the cells. */
static bool sum_within_share(struct blocks *blocks, const struct rank_record *ranks, size_t count)
{
    uint32_t side = ((ranks->world_size - 1) >> blocks->shift) + 1;
    size_t share = side <= COARSEST_SIDE ? SIZE_MAX : WORLD_CELLS * count / ranks->world_size + 1;

    if (side > FINEST_SIDE)
        return false;
    blocks->cells.count = 0;
    for (size_t i = 0; i < count && blocks->cells.count <= share; i++)
        add_rank(blocks, &ranks[i]);
    return blocks->cells.count <= share;
}

/* A bit for each kind of peer that the ranks have. */
static unsigned kinds_of(const struct rank_record *ranks, size_t count)
{
    unsigned kinds = 0;

    for (size_t i = 0; i < count; i++)
        EACH (comm, ranks[i].comms)
            EACH (peer, comm->peers)
                kinds |= 1u << peer->kind;
    return kinds;
}

static void fill_world(struct table_rows *rows, const struct rank_record *ranks, size_t count)
{
    struct blocks *blocks = rows->cache;
    const unsigned kinds = kinds_of(ranks, count);

    if (ranks->world_size > blocks->sent_size) {
        blocks->sent_size = MAX(ranks->world_size, 2 * blocks->sent_size);
        blocks->sent = arena_alloc(blocks->arena, blocks->sent_size, sizeof *blocks->sent);
    }
    for (blocks->kind = 0; blocks->kind < PEER_KINDS; blocks->kind++) {
        if (!(kinds & 1u << blocks->kind))
            continue;
        for (blocks->shift = 0; !sum_within_share(blocks, ranks, count);)
            blocks->shift++;
        EACH (cell, blocks->cells) {
            cell_count(rows, table_world_id(rows, ranks));
            cell_count(rows, blocks->kind);
            cell_count(rows, blocks->shift);
            cell_count(rows, cell->block);
            cell_count(rows, cell->peer_block == OTHER_BLOCK ? UNKNOWN : cell->peer_block);
            cell_count(rows, cell->messages);
            cell_count(rows, cell->bytes);
            cell_count(rows, cell->pair_bytes);
        }
    }
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    if (!rows->cache) {
        struct blocks *blocks = rows->cache = arena_alloc(&rows->cache_arena, 1, sizeof *blocks);
        blocks->arena = &rows->cache_arena;
    }
    for (size_t first = 0, count; first < rows->bundle.ranks.count; first += count) {
        const struct rank_record *ranks = &rows->bundle.ranks.items[first];
        count = bundle_world_ranks(&rows->bundle, ranks);
        fill_world(rows, ranks, count);
    }
    return 0;
}

/*
 * A block is rank >> shift, and shift may differ from bundle to bundle. kind is an enum peer_kind,
 * and peer_block NULL for PEER_OTHER. pair_bytes is the most that one rank sent to one other.
 */
const struct bundle_table bundle_table_peer_blocks = {
    "world, kind, shift, block, peer_block, messages, bytes, pair_bytes",
    SECTION_PEERS,
    fill,
};
