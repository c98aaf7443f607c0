/*
 * Follows requests and matched messages from the call that makes one to the call that completes it.
 *
 * Whatever makes a request notes it, even while counting is paused, so a handle is never stale.
 * What is known of one is read before the library can free it and give it to another thread.
 */
#pragma once

#include "probe/count/pending.h"
#include "probe/mpi/call.h"

/* Libraries give all sends that finish at once the same handle. Where it is kept tells them apart.
 */
static inline struct recent_request *recent_at(struct thread *thread, const MPI_Request *request)
{
    return &thread->recent[(uintptr_t)request / sizeof(MPI_Request) % RECENT_REQUESTS];
}

static inline uint64_t recent_key(MPI_Request request, const MPI_Request *kept_at)
{
    return REQUEST_KEY(request) ^ (uint64_t)(uintptr_t)kept_at << 24;
}

/* NULL unless the request was made where it is kept now. */
static inline struct recent_request *recent_of(struct thread *thread, MPI_Request request,
                                               const MPI_Request *kept_at)
{
    struct recent_request *recent = recent_at(thread, kept_at);

    return recent->key == recent_key(request, kept_at) ? recent : NULL;
}

/* A receive from nobody has finished at once, so its handle may be the shared one. */
static inline enum pending_kind kind_of_recv(int source)
{
    return source == MPI_PROC_NULL ? PENDING_PLAIN : PENDING_RECV;
}

static inline struct pending *track_on(struct thread *thread, const MPI_Request *request,
                                       struct pending_state state)
{
    MPI_Request handle = *request;
    struct pending *pending = pending_at(REQUEST_KEY(handle), true);

    pending_set(pending, state);
    if (state.kind == PENDING_PLAIN)
        *recent_at(thread, request) =
            (struct recent_request){ recent_key(handle, request), state.row };
    return pending;
}

static inline struct pending *track(struct call *call, const MPI_Request *request,
                                    enum pending_kind kind)
{
    const bool receives = call->counter && (kind == PENDING_RECV || kind == PENDING_BLIND_RECV);

    return track_on(
        call->thread, request,
        (struct pending_state){ call->row, (uint16_t)call->op, (uint8_t)kind, receives });
}

void track_send(struct call *call, const MPI_Request *request, MPI_Count count, MPI_Datatype type,
                int dest);
void track_exchange(struct call *call, const MPI_Request *request, int source);
void track_partitioned_recv(struct call *call, const MPI_Request *request, MPI_Count count,
                            MPI_Datatype type, int source);
void track_collective(struct call *call, const MPI_Request *request, struct volume volume);
void track_message(struct call *call, MPI_Message message);
void forget_request(MPI_Request request);

void on_message(struct call *call, const MPI_Message *message);

struct awaited {
    struct pending_state state;
    struct pending *pending;
};

/* kept_at is where the program keeps the handle. The row of an unknown request is 0. */
static inline struct awaited look_up_request(struct thread *thread, MPI_Request request,
                                             const MPI_Request *kept_at)
{
    struct pending *pending = pending_at(REQUEST_KEY(request), false);
    struct awaited awaited = { pending_state(pending), pending };
    struct recent_request *recent = recent_of(thread, request, kept_at);

    if (recent) {
        recent->key = 0;
        if (awaited.state.kind == PENDING_PLAIN)
            awaited.state.row = recent->row;
    }
    return awaited;
}

static inline void on_request(struct call *call, struct awaited *awaited,
                              const MPI_Request *request)
{
    *awaited = (struct awaited){ 0 };
    if (LIKELY(request && call->thread->counting))
        *awaited = look_up_request(call->thread, *request, request);
    on_row(call, awaited->state.row ? awaited->state.row : no_comm.offset);
}

void count_arrival(struct thread *thread, struct awaited awaited, const MPI_Status *status);

static inline void count_completion(struct call *call, const struct awaited *awaited,
                                    const MPI_Status *status)
{
    if (awaited->state.receives)
        count_arrival(call->thread, *awaited, status);
}

/* For a request that stays alive, and so must not be counted again. */
void count_early_completion(struct call *call, const struct awaited *awaited,
                            const MPI_Status *status);

void count_starts(struct call *call, int count, const MPI_Request *requests);
