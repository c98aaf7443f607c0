#include "probe/mpi/requests.h"

#include <string.h>

struct dump_handle *request_add(MPI_Request handle, struct dump_op *counter, enum at_start at_start,
                                enum at_end at_end)
{
    /* Without its entry a persistent request's messages are lost, and another's only detail. */
    struct dump_handle *entry =
        handle_add(REQUEST_KEY(handle), at_start ? NEED_PEER : NEED_REQUEST);

    if (entry) {
        POKE(entry->is_shared, !at_start && library_shares(handle));
        return entry;
    }
    store_flag(at_start ? DUMP_LOST : DUMP_FOLDED);
    if (!handle_bit_set(request_number(handle), at_end == END_RECV) || at_end > END_RECV)
        counter->recv_unknown = true;
    return NULL;
}

void track_persistent(struct call *call, const MPI_Request *request, enum at_start at_start,
                      enum at_end at_end)
{
    const struct dump_peer *peer = call->peers[DUMP_PEER_P2P];
    struct dump_handle *entry;

    if (at_start == START_SEND)
        entry = track(call, request, DUMP_HANDLE_SEND, call->to, peer ? at_start : START_NOTHING,
                      at_end);
    else if (at_start == START_RECV)
        entry = track(call, request, DUMP_HANDLE_RECV, call->from, at_start, at_end);
    else
        entry = track(call, request, DUMP_HANDLE_COLLECTIVE,
                      (struct dump_partner){ DUMP_PEER_NONE, 0 }, at_start, at_end);
    if (!entry)
        return;
    entry->peer = peer ? store_offset(peer) : 0;
    entry->sent = call->volume.sent;
    entry->received = call->volume.received;
    entry->logical = call->volume.logical;
}

void request_move(const struct dump_handle *entry, MPI_Request handle)
{
    const size_t key_bytes = offsetof(struct dump_handle, comm);
    struct dump_handle *moved = handle_add(REQUEST_KEY(handle), NEED_PEER);

    /* Other threads read the keys without a lock, so that is not written again. */
    if (moved)
        memcpy((char *)moved + key_bytes, (const char *)entry + key_bytes,
               sizeof *entry - key_bytes);
    else
        store_flag(DUMP_LOST);
}

void track_message(MPI_Message message, uint32_t row)
{
    struct dump_handle *entry = handle_find(MESSAGE_KEY(message));

    /* All messages from MPI_PROC_NULL have one handle, so threads may write this at once. */
    if (entry || (entry = handle_add(MESSAGE_KEY(message), NEED_REQUEST)))
        POKE(entry->comm, row);
}

void forget_request(MPI_Request request)
{
    if (threads_mode() == COUNTING_OFF)
        return;

    struct dump_handle *entry = handle_find(REQUEST_KEY(request));
    if (entry) {
        entry->comm = 0;
        entry->kind = DUMP_HANDLE_OTHER;
        entry->is_due = false;
    } else {
        handle_bit_set(request_number(request), false);
    }
}

void count_unusual_arrival(struct dump_op *counter, struct dump_handle *entry, enum at_end at_end,
                           const MPI_Status *status)
{
    if (at_end == END_RECV) {
        counter->recv_bytes += status_bytes_unless_cancelled(status);
    } else if (at_end == END_READ) {
        counter->read_bytes += status_bytes(status);
    } else if (at_end == END_FIXED_RECV) {
        counter->recv_bytes += entry->received;
        entry->is_due = false;
    } else {
        counter->recv_unknown = true;
    }
}

void count_unusual_start(struct thread *thread, struct dump_handle *entry)
{
    if (entry->at_start != START_SEND && entry->at_start != START_COLLECTIVE)
        return;

    struct dump_op *counter = counter_of(thread, entry->comm, entry->op);
    if (entry->at_start == START_SEND)
        count_message(thread, counter,
                      peer_of(thread, counter->comm, DUMP_PEER_P2P, entry->partner.rank),
                      entry->sent);
    else
        count_volume(
            thread, counter,
            (struct volume){ entry->sent, entry->received, entry->logical, entry->is_rooted });
}
