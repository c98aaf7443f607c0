#include "store/table.h"

static void fill_comm(struct table_rows *rows, const struct rank_record *rank,
                      const struct comm_record *comm)
{
    EACH (peer, comm->peers) {
        cell_count(rows, table_world_id(rows, rank));
        cell_key(rows, comm->id);
        cell_count(rows, rank->rank);
        cell_count(rows, peer->rank == PEER_OTHER ? UNKNOWN : peer->rank);
        cell_count(rows, peer->kind);
        cell_count(rows, peer->messages);
        cell_count(rows, peer->bytes);
    }
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    EACH (comm, rank->comms)
        fill_comm(rows, rank, comm);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    return table_fill_by_rank(rows, fill_rank);
}

/* comm is a comm.key, kind an enum peer_kind, and peer NULL for PEER_OTHER. Rows add up. */
const struct bundle_table bundle_table_peers = {
    "world, comm, rank, peer, kind, messages, bytes",
    SECTION_PEERS,
    fill,
};
