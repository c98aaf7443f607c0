/*
 * One counted call. A wrapper goes through these steps:
 *
 *   find    The on_ and expect_ functions look up all that the call will count, while its handles
 *           are certain to be alive. They change no figure, so they may be given up or repeated.
 *   begin   The thread shows what it waits for, and the stopwatch starts.
 *           Then the library runs.
 *   stop    The stopwatch stops.
 *   count   The count_ and track_ functions add what "find" has prepared.
 *
 * A call is offered to the wrappers of quick.c, timed.c and general.c in turn. In the first two
 * QUICK is true, and a look-up that is not in a cache returns false, which hands the call on.
 */
#pragma once

#include <sys/param.h>

#include "probe/count/counters.h"
#include "probe/count/handles.h"
#include "probe/count/stopwatch.h"
#include "probe/mpi/comms.h"
#include "probe/sites/sites.h"

#ifndef QUICK
#define QUICK false
#endif

/* Begins the "find" of a call that is never fast enough to need a quick wrapper. */
#define SLOW (!QUICK)

/* What was known of a request before the library could free it. */
struct awaited {
    struct dump_handle *entry;
    uint32_t row;     /* 0 if nothing is known */
    uint32_t counter; /* of the call that made it, or 0 if that was another thread's */
    uint16_t op;
    uint8_t at_end; /* enum at_end */
    bool is_shared;
};

struct call {
    struct thread *thread;
    const void *frame;
    uint32_t op;

    struct dump_op *counter; /* a call on several requests gets it only when it counts */
    struct dump_pace *pace;
    struct comm *comm; /* only in a general wrapper */
    struct shape *shape;
    struct dump_peer *peers[DUMP_PEER_KINDS]; /* NULL where the peer is MPI_PROC_NULL */
    struct dump_partner to, from;
    struct volume volume;
    struct awaited awaited;
    uint32_t waits; /* enum dump_wait */

    /*
     * A handle that the probe has not met may be invalid, and asking about it would run an error
     * handler. So "find" is repeated once the library has accepted the call, and may ask then.
     */
    bool is_unsure, is_accepted;

    struct stopwatch watch;
    uint64_t mpi_ns_before;
    struct elapsed elapsed;
};

/* The general wrappers' parts, which are in call.c to keep those hundreds of wrappers small. */
bool call_enter(struct call *call, uint32_t op, const void *frame, const void *caller, int call_id);
void call_begin_general(struct call *call, const void *caller);
void call_stop_general(struct call *call, const void *caller);
bool call_find_route(struct call *call, struct route_key key, struct route *found);
uint64_t call_type_size(struct call *call, MPI_Datatype type);
struct elapsed call_stop_late(struct thread *thread, struct dump_pace *pace, uint32_t op,
                              const void *frame, const void *caller);

static inline bool is_counting(const struct call *call)
{
    return QUICK || call->thread->counting;
}

static inline bool on_counter(struct call *call, struct dump_op *counter)
{
    call->counter = counter;
    call->pace = &counter->pace;
    return true;
}

static inline bool on_row(struct call *call, uint32_t row)
{
    struct dump_op *counter = QUICK ? map_find(&call->thread->counters, counter_key(row, call->op))
                                    : counter_of(call->thread, row, call->op);

    return LIKELY(counter) && on_counter(call, counter);
}

static inline bool on_nothing(struct call *call)
{
    return on_row(call, no_comm.offset);
}

/* A route's "use" is its operation, and one more than the kind of its peer if it has one. */
enum { USES_PER_OP = DUMP_PEER_KINDS + 1, NO_PEER_KIND = -1 };
_Static_assert(OPERATION_COUNT *USES_PER_OP <= ROUTE_GENERATION, "every use fits in a tag");

static inline bool on_route(struct call *call, uint64_t object, int kind, int peer)
{
    const struct route_key key = { object, call->op * USES_PER_OP + (uint32_t)(kind + 1), peer };
    struct route found;
    const struct route *route = QUICK ? routes_find(&call->thread->routes, key)
                                : call_find_route(call, key, &found) ? &found
                                                                     : NULL;

    if (UNLIKELY(!route))
        return false;
    call->shape = route->shape;
    if (kind != NO_PEER_KIND)
        call->peers[kind] = LIKELY(route->peer) ? store_at(route->peer) : NULL;
    return on_counter(call, store_at(route->counter));
}

static inline bool on_object(struct call *call, uint64_t key)
{
    return on_route(call, key, NO_PEER_KIND, 0);
}

/* The bytes in a buffer. It does not look at the type of an empty one. */
static inline uint64_t bytes_of(struct call *call, MPI_Count count, MPI_Datatype type)
{
    if (UNLIKELY(count <= 0))
        return 0;

    const struct dump_handle *entry = handle_find(TYPE_KEY(type));
    if (LIKELY(entry && PEEK(entry->is_due)))
        return (uint64_t)count * PEEK(entry->sent);
    if (!QUICK)
        return (uint64_t)count * call_type_size(call, type);
    call->is_unsure = true;
    return 0;
}

static inline bool expect_volume(struct call *call, struct volume volume)
{
    call->volume = volume;
    return true;
}

static inline bool expect_send(struct call *call, MPI_Comm comm, MPI_Count count, MPI_Datatype type,
                               int dest, int tag)
{
    if (!on_route(call, COMM_KEY(comm), DUMP_PEER_P2P, dest))
        return false;

    const struct dump_peer *peer = call->peers[DUMP_PEER_P2P];
    call->to = (struct dump_partner){ peer ? peer->rank : DUMP_PEER_NONE, tag };
    call->volume.sent = peer ? bytes_of(call, count, type) : 0;
    return true;
}

/* After the call's communicator has been found. */
static inline bool expect_from(struct call *call, int source, int tag)
{
    call->from.tag = tag;
    if (UNLIKELY(source == MPI_ANY_SOURCE || source == MPI_PROC_NULL))
        call->from.rank = source == MPI_ANY_SOURCE ? DUMP_PEER_ANY : DUMP_PEER_NONE;
    else if (!QUICK)
        call->from.rank = shape_world_rank(call->shape, source);
    else
        return shape_known_rank(call->shape, source, &call->from.rank);
    return true;
}

/* For a call that blocks until its partners have come. */
static inline bool waits_for(struct call *call, enum dump_wait partners)
{
    call->waits |= partners;
    return true;
}

static inline void call_show(const struct call *call, const void *caller)
{
    struct dump_current *current = &call->thread->record->current;

    current->comm = call->counter ? call->counter->comm : 0;
    current->waits = call->waits;
    if (call->waits & DUMP_WAITS_TO)
        current->to = call->to;
    if (call->waits & DUMP_WAITS_FROM)
        current->from = call->from;
    thread_mark(call->thread, call->op, call->frame, caller);
}

static inline void call_begin(struct call *call, const void *caller)
{
    struct thread *thread = call->thread;

    call->mpi_ns_before = thread->totals.mpi_ns;
    call_show(call, caller);
    if (!is_counting(call)) {
        stopwatch_catch_up(thread);
        return;
    }
    call->watch = stopwatch_start(thread, call->pace);
    if (call->watch.exact)
        thread->record->current.start_ns = call->watch.start;
}

/* Returns whether the thread has made other calls since this one began. */
static inline bool was_suspended(struct thread **thread, const void *frame)
{
    if (LIKELY(thread_after_call() == *thread && (*thread)->frame == frame))
        return false;
    *thread = thread_resume(*thread, frame);
    return true;
}

static inline struct elapsed charge_site(uint32_t op, const void *caller, struct elapsed elapsed)
{
    if (elapsed.ns)
        sites_charge(op, caller, elapsed.ns);
    return elapsed;
}

static inline void call_stop(struct call *call, const void *caller)
{
    const struct thread *began_on = call->thread;

    /* The calls that ran meanwhile have been charged their time, which must not count twice. */
    if (was_suspended(&call->thread, call->frame) && call->watch.exact) {
        const uint64_t others_ns = PEEK(began_on->totals.mpi_ns) - call->mpi_ns_before;
        call->watch.start = MIN(call->watch.start + others_ns, clocks_exact());
    }
    if (call->watch.pace)
        call->elapsed = charge_site(call->op, caller, stopwatch_stop(call->thread, call->watch));
}

/* False if "find" has left something to do, or the call is to be timed. */
static inline bool call_begin_quick(struct call *call, const void *caller)
{
    if (UNLIKELY(call->is_unsure || call->pace->untimed_left == 0))
        return false;
    call->pace->untimed_left--;
    call_show(call, caller);
    return true;
}

static inline void call_stop_quick(struct call *call, const void *caller)
{
    struct thread *thread = thread_after_call();

    if (UNLIKELY(!thread || thread->frame != call->frame || !stopwatch_is_still(thread))) {
        const struct elapsed late =
            call_stop_late(call->thread, call->pace, call->op, call->frame, caller);
        /* Member by member: once its address is taken, the whole call has to live in memory. */
        call->elapsed.ns = late.ns;
        call->elapsed.own_ns = late.own_ns;
        call->elapsed.estimated = late.estimated;
        thread = thread_after_call();
        if (!thread)
            thread = call->thread;
    }
    call->thread = thread;
}

static inline void call_leave(struct call *call)
{
    struct dump_op *counter = call->counter;

    if (is_counting(call))
        counter->calls++;
    else
        counter->paused_calls++;
    if (UNLIKELY(call->elapsed.ns || call->watch.exact)) {
        counter->time_ns += call->elapsed.ns;
        counter->timed_calls += call->watch.exact;
        counter->estimated |= call->elapsed.estimated;
        if (call->elapsed.own_ns > counter->longest_ns)
            counter->longest_ns = call->elapsed.own_ns;
    }
    thread_leave(call->thread, call->op);
    if (!QUICK)
        thread_allow_quick(call->thread);
}

static inline void count_send(struct call *call)
{
    if (is_counting(call) && LIKELY(call->peers[DUMP_PEER_P2P]))
        count_message(call->thread, call->counter, call->peers[DUMP_PEER_P2P], call->volume.sent);
}

static inline void count_received(struct call *call, const MPI_Status *status)
{
    if (is_counting(call))
        call->counter->recv_bytes += status_bytes(status);
}

static inline void count_collective(struct call *call)
{
    if (is_counting(call))
        count_volume(call->thread, call->counter, call->volume);
}

static inline void count_read(struct call *call, const MPI_Status *status)
{
    if (is_counting(call))
        call->counter->read_bytes += status_bytes(status);
}

static inline void count_written(struct call *call)
{
    if (is_counting(call))
        call->counter->written_bytes += call->volume.sent;
}
