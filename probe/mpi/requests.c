#include "probe/mpi/requests.h"

static void track_persistent(struct call *call, const MPI_Request *request, enum pending_kind kind,
                             struct volume volume, uint32_t peer)
{
    struct pending *pending = track(call, request, kind);

    if (pending) {
        pending->volume = volume;
        pending->peer = peer;
    }
}

void track_send(struct call *call, const MPI_Request *request, MPI_Count count, MPI_Datatype type,
                int dest)
{
    if (dest == MPI_PROC_NULL)
        track(call, request, PENDING_PLAIN);
    else
        track_persistent(call, request, PENDING_SEND,
                         (struct volume){ .sent = bytes_of(count, type) },
                         shape_world_rank(call->comm->shape, dest));
}

/* MPICH does not fill in the status of MPI_Isendrecv. */
void track_exchange(struct call *call, const MPI_Request *request, int source)
{
#ifdef OPEN_MPI
    track(call, request, kind_of_recv(source));
#else
    track(call, request, source == MPI_PROC_NULL ? PENDING_PLAIN : PENDING_BLIND_RECV);
#endif
}

/* The two sides of a partitioned message must be of one size. */
void track_partitioned_recv(struct call *call, const MPI_Request *request, MPI_Count count,
                            MPI_Datatype type, int source)
{
    const uint64_t bytes = source == MPI_PROC_NULL ? 0 : bytes_of(count, type);

    track_persistent(call, request, PENDING_FIXED_RECV, (struct volume){ .received = bytes }, 0);
}

void track_collective(struct call *call, const MPI_Request *request, struct volume volume)
{
    track_persistent(call, request, PENDING_COLLECTIVE, volume, 0);
}

void track_message(struct call *call, MPI_Message message)
{
    pending_set(pending_at(MESSAGE_KEY(message), true), (struct pending_state){ .row = call->row });
}

void forget_request(MPI_Request request)
{
    pending_set(pending_at(REQUEST_KEY(request), false), (struct pending_state){ 0 });
}

void on_message(struct call *call, const MPI_Message *message)
{
    const uint32_t row = message ? pending_state(pending_at(MESSAGE_KEY(*message), false)).row : 0;

    on_row(call, row ? row : no_comm.offset);
}

static void set_receives(struct pending *pending, bool receives)
{
    struct pending_state state = pending_state(pending);

    state.receives = receives;
    pending_set(pending, state);
}

void count_arrival(struct thread *thread, struct awaited awaited, const MPI_Status *status)
{
    struct dump_op *counter = counter_of(thread, awaited.state.row, awaited.state.op);

    if (!counter)
        return;
    if (awaited.state.kind == PENDING_RECV) {
        counter->recv_bytes += status_bytes(status);
    } else if (awaited.state.kind == PENDING_FIXED_RECV) {
        counter->recv_bytes += awaited.pending->volume.received;
        set_receives(awaited.pending, false);
    } else {
        counter->recv_unknown = true;
    }
}

void count_early_completion(struct call *call, const struct awaited *awaited,
                            const MPI_Status *status)
{
    if (!awaited->state.receives)
        return;
    count_arrival(call->thread, *awaited, status);
    set_receives(awaited->pending, false);
}

static void count_start(struct thread *thread, struct pending *pending)
{
    const struct pending_state state = pending_state(pending);

    if (state.kind == PENDING_RECV || state.kind == PENDING_FIXED_RECV) {
        set_receives(pending, thread->counting);
        return;
    }
    if (state.kind == PENDING_PLAIN || !thread->counting)
        return;

    struct dump_op *counter = counter_of(thread, state.row, state.op);
    if (counter && state.kind == PENDING_SEND)
        count_message(thread, counter, pending->peer, pending->volume.sent);
    else if (counter)
        count_volume(thread, counter, pending->volume);
}

void count_starts(struct call *call, int count, const MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        count_start(call->thread, pending_at(REQUEST_KEY(requests[i]), false));
}
