#include "store/rank_peers.h"
#include "store/table.h"

enum { MOST_PEERS };

struct reader {
    struct rank_peers peers;
    LIST(uint64_t) heap; /* of the largest sizes so far, with the least of them first */
};

static void replace_least(uint64_t *heap, size_t count, uint64_t bytes)
{
    size_t place = 0;

    for (size_t child; (child = 2 * place + 1) < count; place = child) {
        child += child + 1 < count && heap[child + 1] < heap[child];
        if (heap[child] >= bytes)
            break;
        heap[place] = heap[child];
    }
    heap[place] = bytes;
}

/* The bytes of the lightest peer that is kept, and how many of just that weight are. */
struct bar {
    uint64_t bytes;
    size_t ties;
};

static struct bar find_bar(struct reader *reader, size_t most)
{
    struct bar bar = { 0, SIZE_MAX };

    if (!most || reader->peers.count <= most)
        return bar;
    for (reader->heap.count = 0; reader->heap.count < most;)
        *LIST_ADD(reader->peers.arena, &reader->heap) = 0;
    EACH (peer, reader->peers)
        if (peer->rank != PEER_OTHER && peer->bytes > reader->heap.items[0])
            replace_least(reader->heap.items, most, peer->bytes);
    bar = (struct bar){ reader->heap.items[0] };
    EACH (bytes, reader->heap)
        bar.ties += *bytes == bar.bytes;
    return bar;
}

static void add_row(struct table_rows *rows, const struct rank_record *rank, uint64_t peer,
                    uint64_t bytes, uint64_t left_out)
{
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, rank->rank);
    cell_count(rows, peer);
    cell_count(rows, bytes);
    cell_count(rows, left_out);
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    struct reader *reader = rows->cache;
    uint64_t left_out = 0, their_bytes = 0;

    reader->peers.count = 0;
    EACH (comm, rank->comms)
        rank_peers_add(&reader->peers, comm, PEER_P2P);
    rank_peers_merge(&reader->peers);

    struct bar bar = find_bar(reader, (size_t)table_integer_argument(rows, MOST_PEERS));
    EACH (peer, reader->peers) {
        if (peer->rank == PEER_OTHER) {
            add_row(rows, rank, UNKNOWN, peer->bytes, UNKNOWN);
        } else if (peer->bytes > bar.bytes || (peer->bytes == bar.bytes && bar.ties > 0)) {
            bar.ties -= peer->bytes == bar.bytes;
            add_row(rows, rank, peer->rank, peer->bytes, UNKNOWN);
        } else {
            left_out++;
            their_bytes = count_add(their_bytes, peer->bytes);
        }
    }
    if (left_out)
        add_row(rows, rank, UNKNOWN, their_bytes, left_out);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    if (!rows->cache) {
        struct reader *reader = rows->cache = arena_alloc(&rows->cache_arena, 1, sizeof *reader);
        reader->peers.arena = &rows->cache_arena;
    }
    return table_fill_by_rank(rows, fill_rank);
}

/*
 * Point-to-point bytes to each rank's heaviest peers: as many as the argument says, or all for
 * NULL. A last row for the rank has the sum and the number of those left out. Otherwise, peer is
 * NULL for PEER_OTHER.
 */
const struct bundle_table bundle_table_heavy_peers = {
    "world, rank, peer, bytes, left_out",
    SECTION_PEERS,
    fill,
    .arguments = 1,
};
