/* One-sided accesses, counted at their origin when they are issued. */
#pragma once

#include "probe/mpi/call.h"

static inline bool expect_access(struct call *call, enum dump_peer_kind kind, MPI_Win window,
                                 int target, MPI_Count count, MPI_Datatype type)
{
    if (!on_route(call, WINDOW_KEY(window), (int)kind, target))
        return false;

    const uint64_t bytes = LIKELY(call->peers[kind]) ? bytes_of(call, count, type) : 0;
    if (kind == DUMP_PEER_PUT)
        call->volume.sent = bytes;
    else
        call->volume.received = bytes;
    return true;
}

static inline void count_access(struct call *call)
{
    struct dump_peer *put = call->peers[DUMP_PEER_PUT], *got = call->peers[DUMP_PEER_GET];
    const uint64_t sent = call->volume.sent, received = call->volume.received;

    if (UNLIKELY(!is_counting(call) || !(put || got)))
        return;
    call->counter->sent_bytes += sent;
    call->counter->recv_bytes += received;
    call->thread->point->bytes[DUMP_RMA] += sent + received;
    count_size(call->counter, sent ? sent : received);
    if (put)
        count_at_peer(put, sent);
    if (got)
        count_at_peer(got, received);
}
