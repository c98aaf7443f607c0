/*
 * What carried the traffic of a node's ranks of one world. No library is asked: TCP shows in their
 * sockets, RDMA in their open devices and the node's ports, and shared memory is what is left.
 */
#pragma once

#include "common/bundle/bundle.h"

/* View "transport_names" has the same numbers. */
enum transport { TRANSPORT_SHM = 1 << 0, TRANSPORT_TCP = 1 << 1, TRANSPORT_RDMA = 1 << 2 };

/* Each is a sum of enum transport, which is 0 without such traffic; or UNKNOWN. */
struct transports {
    uint64_t local, remote; /* within the node, and to other nodes */
};

struct transports transports_of(const struct bundle *bundle, const struct rank_record *ranks,
                                size_t count);

/* Whether the sockets saw all that these ranks sent to other nodes. */
static inline bool transport_is_all_tcp(struct transports transports)
{
    return transports.remote == 0 || transports.remote == TRANSPORT_TCP;
}
