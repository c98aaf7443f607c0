/*
 * One counted call, in the order in which a wrapper goes through it: call_enter, one of the on_
 * functions, the library, call_stop, any count_ and track functions, and call_leave.
 */
#pragma once

#include "common/operations.h"
#include "probe/count/counters.h"
#include "probe/count/stopwatch.h"
#include "probe/mpi/comms.h"

struct call {
    struct thread *thread;
    struct comm *comm;
    struct dump_op *counter; /* NULL while counting is paused */
    uint32_t op, row;
    struct stopwatch watch;
    struct elapsed elapsed;
    bool stranger; /* the handle below is one that the probe has not met, and may be invalid */
    MPI_Comm handle;
};

static inline bool call_enter(struct call *call, uint32_t op, const void *frame)
{
    *call = (struct call){ .thread = thread_enter(op, frame), .op = op };
    return call->thread;
}

static inline void on_row(struct call *call, uint32_t row)
{
    call->row = row;
    if (LIKELY(call->thread->counting))
        call->counter = counter_of(call->thread, row, call->op);
    if (LIKELY(call->counter))
        call->watch = stopwatch_start(call->thread, &call->counter->pace);
}

static inline void on_nothing(struct call *call)
{
    on_row(call, no_comm.offset);
}

static inline void on_object(struct call *call, uint64_t key)
{
    struct comm *comm = map_find(&call->thread->objects, key);

    if (UNLIKELY(!comm) && !(comm = comm_find(call->thread, key)))
        comm = &no_comm;
    __atomic_store_n(&call->thread->in_use, comm, __ATOMIC_RELEASE);
    call->comm = comm;
    on_row(call, comm->offset);
}

static inline void on_comm(struct call *call, MPI_Comm handle)
{
    on_object(call, COMM_KEY(handle));
    call->stranger = call->comm == &no_comm;
    call->handle = handle;
}

/* Charges the call to another row than the one that it began on. */
static inline void call_move(struct call *call, uint32_t row)
{
    if (call->counter && row != call->row)
        call->counter = counter_of(call->thread, row, call->op);
    call->row = row;
}

static inline void call_stop(struct call *call, int result)
{
    if (LIKELY(call->counter))
        call->elapsed = stopwatch_stop(call->thread, call->watch);
    if (UNLIKELY(call->stranger) && result == MPI_SUCCESS) {
        call->comm = comm_adopt(call->handle);
        call_move(call, call->comm->offset);
    }
}

static inline void call_leave(struct call *call)
{
    struct dump_op *counter = call->counter;

    if (LIKELY(counter)) {
        counter->calls++;
        if (UNLIKELY(call->elapsed.ns || call->watch.exact)) {
            counter->time_ns += call->elapsed.ns;
            counter->timed_calls += call->watch.exact;
            counter->estimated |= call->elapsed.estimated;
        }
    }
    thread_leave(call->thread, call->op);
}

static inline void count_send(struct call *call, MPI_Count count, MPI_Datatype type, int dest)
{
    if (call->counter && dest != MPI_PROC_NULL)
        count_message(call->thread, call->counter, shape_world_rank(call->comm->shape, dest),
                      bytes_of(count, type));
}

static inline void count_received(struct call *call, const MPI_Status *status)
{
    if (call->counter)
        call->counter->recv_bytes += status_bytes(status);
}

static inline void count_collective(struct call *call, struct volume volume)
{
    count_volume(call->thread, call->counter, volume);
}
