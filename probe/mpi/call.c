#include "probe/mpi/call.h"

#include <errno.h>

#include "probe/mpi/callers.h"
#include "probe/mpi/types.h"

bool call_enter(struct call *call, uint32_t op, const void *frame, const void *caller, int call_id)
{
    struct thread *thread = thread_self();

    if (!thread || !caller_is_program(thread, caller, call_id))
        return false;
    static const struct call fresh;
    thread_prepare(thread, frame);
    *call = fresh;
    call->thread = thread;
    call->frame = frame;
    call->op = op;
    return true;
}

static struct comm *find_comm(struct call *call, uint64_t key)
{
    struct comm *comm = map_find(&call->thread->objects, key);

    if (!comm)
        comm = comm_find(call->thread, key);
    if (!comm && call->is_accepted && is_comm_key(key))
        comm = comm_adopt(comm_of_key(key));
    return comm;
}

static void resolve(struct call *call, struct route_key key, struct route *route)
{
    const int kind = (int)(key.use % USES_PER_OP) - 1;
    const struct dump_op *counter = counter_of(call->thread, call->comm->offset, call->op);

    *route = (struct route){ .shape = call->comm->shape, .counter = store_offset(counter) };
    if (kind != NO_PEER_KIND && key.peer != MPI_PROC_NULL)
        route->peer = store_offset(peer_of(call->thread, counter->comm, (uint32_t)kind,
                                           shape_world_rank(call->comm->shape, key.peer)));
}

/* False, with the call on no communicator for now, if the handle is a communicator's and new. */
bool call_find_route(struct call *call, struct route_key key, struct route *found)
{
    struct routes *routes = &call->thread->routes;
    const struct route *cached = library.is_plain ? NULL : routes_find(routes, key);
    struct comm *comm = find_comm(call, key.object);

    call->comm = comm ? comm : &no_comm;
    __atomic_store_n(&call->thread->in_use, call->comm, __ATOMIC_RELEASE);
    if (cached) {
        *found = *cached;
        return true;
    }
    if (is_comm_key(key.object) && call->comm == &no_comm) {
        call->is_unsure = true;
        on_nothing(call);
        return false;
    }

    const int saved_errno = errno;
    resolve(call, key, found);
    if (comm && !library.is_plain)
        routes_add(routes, key, *found);
    errno = saved_errno;
    return true;
}

uint64_t call_type_size(struct call *call, MPI_Datatype type)
{
    call->is_unsure = true;
    return call->is_accepted ? type_learn(type) : 0;
}

void call_begin_general(struct call *call, const void *caller)
{
    call_begin(call, caller);
}

void call_stop_general(struct call *call, const void *caller)
{
    call_stop(call, caller);
}

struct elapsed call_stop_late(struct thread *thread, struct dump_pace *pace, uint32_t op,
                              const void *frame, const void *caller)
{
    was_suspended(&thread, frame);
    const struct elapsed elapsed = stopwatch_stop_ticked(thread, pace);
    thread_allow_quick(thread);
    return charge_site(op, caller, elapsed);
}
