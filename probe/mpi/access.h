/* One-sided accesses, counted at their origin when they are issued. */
#pragma once

#include "probe/mpi/call.h"

static inline void count_access(struct call *call, int target, const uint64_t *put,
                                const uint64_t *got)
{
    const uint32_t rank = shape_world_rank(call->comm->shape, target);
    const uint64_t sent = put ? *put : 0, received = got ? *got : 0;

    call->counter->sent_bytes += sent;
    call->counter->recv_bytes += received;
    call->thread->point->bytes[DUMP_RMA] += sent + received;
    count_size(call->counter, sent ? sent : received);
    if (put)
        count_peer(call->thread, call->counter, DUMP_PEER_PUT, rank, sent);
    if (got)
        count_peer(call->thread, call->counter, DUMP_PEER_GET, rank, received);
}

static inline void count_put(struct call *call, int target, MPI_Count count, MPI_Datatype type)
{
    if (call->counter && target != MPI_PROC_NULL)
        count_access(call, target, &(uint64_t){ bytes_of(count, type) }, NULL);
}

static inline void count_get(struct call *call, int target, MPI_Count count, MPI_Datatype type)
{
    if (call->counter && target != MPI_PROC_NULL)
        count_access(call, target, NULL, &(uint64_t){ bytes_of(count, type) });
}

/* Under MPI_NO_OP nothing is put, and the origin's count and type may be anything. */
static inline void count_fetch(struct call *call, int target, bool puts, MPI_Count count,
                               MPI_Datatype type, MPI_Count target_count, MPI_Datatype target_type)
{
    if (call->counter && target != MPI_PROC_NULL)
        count_access(call, target, puts ? &(uint64_t){ bytes_of(count, type) } : NULL,
                     &(uint64_t){ bytes_of(target_count, target_type) });
}
