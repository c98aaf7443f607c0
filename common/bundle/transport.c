#include "common/bundle/transport.h"

#include "common/bundle/ports.h"
#include "common/bundle/totals.h"
#include "common/bundle/usage.h"

enum {
    LEAST_MESSAGE_BYTES = 8, /* on any transport, however empty it is */
    LARGEST_PACKET_BYTES = 4096,
    /* Setting up connections takes a little of a transport that carries no message. */
    TRICKLE_ONE_IN = 100,
};

/* Bytes, summed over the ranks. What was not measured counts as none. */
struct flows {
    double local_p2p, remote_p2p; /* payload of which the destination is known */
    double elsewhere;             /* the rest: collectives, one-sided calls, headers */
    double local_tcp, remote_tcp, received_tcp;
    bool has_verbs, has_fabric;
    bool is_counted; /* the probe counted some kind of traffic */
    bool is_stale;   /* a rank ended before MPI_Finalize, after its last sample */
    bool is_early;   /* and that sample saw less than half of the time in which it made calls */
};

static double known(uint64_t count)
{
    return count == UNKNOWN ? 0 : (double)count;
}

static bool add_rank(struct flows *flows, const struct rank_record *rank,
                     const struct rank_usage *usage)
{
    struct totals totals = { 0 };

    if (!usage || usage->tcp.local_bytes == UNKNOWN || usage->tcp.sent_bytes == UNKNOWN)
        return false;
    totals_add_rank(&totals, rank);

    const uint64_t offnode = total(&totals, TOTAL_OFFNODE_BYTES);
    const double p2p = known(total(&totals, TOTAL_P2P_BYTES));
    const double headers = known(total(&totals, TOTAL_P2P_MSGS)) * LEAST_MESSAGE_BYTES;
    const bool is_all_local = offnode == 0 && p2p > 0;
    flows->remote_p2p += known(offnode);
    flows->local_p2p += offnode == UNKNOWN ? 0 : p2p - known(offnode);
    flows->elsewhere += (offnode == UNKNOWN ? p2p : 0) + (is_all_local ? 0 : headers) +
                        known(total(&totals, TOTAL_COLL_BYTES)) + known(total_rma_bytes(&totals)) +
                        known(total(&totals, TOTAL_COLL_CALLS)) * LEAST_MESSAGE_BYTES;
    /* A message to the rank itself is only copied. */
    EACH (comm, rank->comms)
        flows->local_p2p -= offnode == UNKNOWN ? 0 : known(bytes_sent_to(comm, rank, 1));

    flows->local_tcp += known(usage->tcp.local_bytes);
    flows->remote_tcp += known(usage->tcp.sent_bytes);
    flows->received_tcp += known(usage->tcp.recv_bytes);
    flows->has_verbs |= usage->has_verbs;
    flows->has_fabric |= usage->has_fabric;
    flows->is_counted |= totals.measured != 0;
    if (rank->state != RANK_FINALIZED) {
        const double stuck_ns =
            rank->stuck.calls.count ? known(rank->stuck.calls.items->stuck_ns) : 0;
        flows->is_stale = true;
        flows->is_early |= known(usage->sampled_ns) < (known(rank->wall_ns) - stuck_ns) / 2;
    }
    return true;
}

/* The most that the node's ports can have sent; less than 0 if they do not say. */
static double port_bytes(const struct bundle *bundle)
{
    const uint64_t bytes = ports_moved(bundle, PORT_SENT_BYTES);
    const uint64_t packets = ports_moved(bundle, PORT_SENT_PACKETS);

    if (bytes != UNKNOWN)
        return (double)bytes;
    return packets == UNKNOWN ? -1 : (double)packets * LARGEST_PACKET_BYTES;
}

/* Libraries open devices that they then do not use, and TCP over InfiniBand moves the ports too. */
static uint64_t remote_transport(const struct flows *flows, double on_ports, double remote_share)
{
    const double expected = flows->remote_p2p + flows->elsewhere * remote_share;
    const bool has_tcp = flows->remote_tcp + flows->received_tcp > 0;
    const bool much_tcp = has_tcp && expected > 0 && flows->remote_tcp >= expected / TRICKLE_ONE_IN;
    const bool all_tcp =
        much_tcp && flows->remote_tcp >= flows->remote_p2p * (flows->is_stale ? 0.25 : 0.9);

    if (all_tcp)
        return TRANSPORT_TCP;
    if (flows->has_fabric || (flows->has_verbs && on_ports != 0))
        return TRANSPORT_RDMA | (much_tcp ? TRANSPORT_TCP : 0);
    if (has_tcp && (flows->is_stale || flows->remote_tcp >= flows->remote_p2p / 2))
        return TRANSPORT_TCP;
    return expected > 0 || !flows->is_counted ? UNKNOWN : 0;
}

static uint64_t local_transport(const struct flows *flows, double on_ports, double local_share)
{
    const double expected = flows->local_p2p + flows->elsewhere * local_share;
    const bool much_tcp = flows->local_tcp > 0 && flows->local_tcp >= expected / TRICKLE_ONE_IN;

    if (much_tcp)
        return TRANSPORT_TCP |
               (!flows->is_stale && flows->local_tcp < flows->local_p2p / 2 ? TRANSPORT_SHM : 0);
    if (flows->is_early || !flows->is_counted)
        return UNKNOWN;
    if (expected <= 0)
        return 0;
    /* Only on one node can the ports' traffic be taken for that among its ranks. */
    if (local_share == 1 && flows->has_verbs && on_ports >= expected / 2)
        return TRANSPORT_RDMA;
    return TRANSPORT_SHM;
}

struct transports transports_of(const struct bundle *bundle, const struct rank_record *ranks,
                                size_t count)
{
    struct flows flows = { 0 };

    for (const struct rank_record *rank = ranks; rank < ranks + count; rank++)
        if (!add_rank(&flows, rank, usage_of(bundle, rank)))
            return (struct transports){ UNKNOWN, UNKNOWN };

    const bool is_one_node = count >= ranks->world_size || ranks->local_size >= ranks->world_size;
    const double local_share = is_one_node ? 1 : (double)(count - 1) / (ranks->world_size - 1);
    const double on_ports = port_bytes(bundle);
    return (struct transports){
        .local = count > 1 ? local_transport(&flows, on_ports, local_share) : 0,
        .remote = is_one_node ? 0 : remote_transport(&flows, on_ports, 1 - local_share),
    };
}
