/*
 * Follows requests and matched messages from the call that makes one to the call that completes it.
 *
 * Whatever makes a request notes it, even while counting is paused, so a handle is never stale.
 * What is known of one is read before the library can free it and give it to another thread.
 */
#pragma once

#include "probe/mpi/call.h"

/* What each start of a persistent request counts. */
enum at_start { NOT_PERSISTENT, START_NOTHING, START_SEND, START_COLLECTIVE, START_RECV };

/* What the completion of a request counts, if its entry says that it is due. */
enum at_end {
    END_NOTHING,
    END_RECV,       /* its status says what arrived */
    END_BLIND_RECV, /* its status may not */
    END_FIXED_RECV, /* its entry does */
    END_READ,       /* its status says what was read from a file */
};

/* The rare cases, in requests.c. */
struct dump_handle *request_add(MPI_Request handle, struct dump_op *counter, enum at_start at_start,
                                enum at_end at_end);
void count_unusual_arrival(struct dump_op *counter, struct dump_handle *entry, enum at_end at_end,
                           const MPI_Status *status);
void count_unusual_start(struct thread *thread, struct dump_handle *entry);
void request_move(const struct dump_handle *entry, MPI_Request handle);
void track_message(MPI_Message message, uint32_t row);
void forget_request(MPI_Request request);

/*
 * Libraries give all requests that finish at once the same handle. The handle and where the program
 * keeps it tell them apart; one that has been moved is taken for the latest.
 */
static inline struct kept_place *place_of(struct thread *thread, const MPI_Request *kept_at)
{
    return &thread->kept[(uintptr_t)kept_at / sizeof(MPI_Request) % KEPT_PLACES];
}

static inline uint64_t place_key(MPI_Request handle, const MPI_Request *kept_at)
{
    return REQUEST_KEY(handle) ^ (uint64_t)(uintptr_t)kept_at << 24;
}

/* Returns the request's entry, or NULL if it has none of its own. */
static inline struct dump_handle *track(struct call *call, const MPI_Request *request,
                                        enum dump_handle_kind kind, struct dump_partner partner,
                                        enum at_start at_start, enum at_end at_end)
{
    struct thread *thread = call->thread;
    const uint32_t row = call->counter->comm;
    MPI_Request handle = *request;
    struct dump_handle *entry = handle_find(REQUEST_KEY(handle));

    if (UNLIKELY(!entry) &&
        !(entry = request_add(handle, call->counter, at_start, is_counting(call) ? at_end : 0)))
        return NULL;
    if (!at_start && PEEK(entry->is_shared)) {
        *place_of(thread, request) = (struct kept_place){ place_key(handle, request), row };
        thread->last_shared_row = row;
        return NULL;
    }
    entry->comm = row;
    entry->op = (uint16_t)call->op;
    entry->kind = (uint8_t)kind;
    entry->is_shared = false;
    entry->partner = partner;
    entry->thread = thread->offset;
    entry->counter = store_offset(call->counter);
    entry->at_start = (uint8_t)at_start;
    entry->at_end = (uint8_t)at_end;
    entry->is_due = !at_start && at_end && is_counting(call);
    entry->is_rooted = call->volume.rooted;
    return entry;
}

static inline void track_other(struct call *call, const MPI_Request *request, enum at_end at_end)
{
    track(call, request, DUMP_HANDLE_OTHER, (struct dump_partner){ 0 }, NOT_PERSISTENT, at_end);
}

static inline void track_send(struct call *call, const MPI_Request *request)
{
    track(call, request, DUMP_HANDLE_SEND, call->to, NOT_PERSISTENT, END_NOTHING);
}

/* A receive from nobody has finished at once, so its handle may be the shared one. */
static inline void track_recv(struct call *call, const MPI_Request *request, enum at_end at_end)
{
    if (UNLIKELY(call->from.rank == DUMP_PEER_NONE))
        track_other(call, request, END_NOTHING);
    else
        track(call, request, DUMP_HANDLE_RECV, call->from, NOT_PERSISTENT, at_end);
}

static inline void track_collective(struct call *call, const MPI_Request *request)
{
    const uint64_t nth = call->counter->calls + call->counter->paused_calls + 1;
    const struct dump_partner number = { DUMP_PEER_NONE, nth <= INT32_MAX ? (int32_t)nth : 0 };

    track(call, request, DUMP_HANDLE_COLLECTIVE, number, NOT_PERSISTENT, END_NOTHING);
}

/* For a persistent request, after "find" has said what each start moves. */
void track_persistent(struct call *call, const MPI_Request *request, enum at_start at_start,
                      enum at_end at_end);

/* entry is the handle's, or NULL if it has none. */
static inline struct awaited request_read(const struct thread *thread, MPI_Request handle,
                                          struct dump_handle *entry)
{
    struct awaited awaited = { .entry = entry };

    if (UNLIKELY(!entry)) {
        if (handle != library.no_request && handle_bit(request_number(handle))) {
            awaited.row = overflow_row.offset;
            awaited.op = OP_Irecv;
            awaited.at_end = END_RECV;
        }
    } else if (PEEK(entry->is_shared)) {
        awaited.is_shared = true;
    } else {
        awaited.row = entry->comm;
        awaited.counter = entry->thread == thread->offset ? entry->counter : 0;
        awaited.op = entry->op;
        awaited.at_end = entry->is_due ? entry->at_end : END_NOTHING;
    }
    return awaited;
}

/* 0 if it is unknown. */
static inline uint32_t request_row(struct thread *thread, struct awaited awaited,
                                   MPI_Request handle, const MPI_Request *kept_at)
{
    if (!awaited.is_shared)
        return awaited.row;

    const struct kept_place *place = place_of(thread, kept_at);
    return place->key == place_key(handle, kept_at) ? place->row : thread->last_shared_row;
}

static inline bool on_request(struct call *call, const MPI_Request *request)
{
    if (UNLIKELY(!request))
        return SLOW && on_nothing(call);

    struct dump_handle *entry = handle_find(REQUEST_KEY(*request));
    if (QUICK && UNLIKELY(!entry))
        return *request == library.no_request && on_nothing(call);
    call->awaited = request_read(call->thread, *request, entry);
    const uint32_t row = request_row(call->thread, call->awaited, *request, request);
    return on_row(call, LIKELY(row) ? row : no_comm.offset);
}

static inline bool on_message(struct call *call, const MPI_Message *message)
{
    const struct dump_handle *entry = message ? handle_find(MESSAGE_KEY(*message)) : NULL;

    return on_row(call, entry ? PEEK(entry->comm) : no_comm.offset);
}

static inline void show_request(struct call *call, const MPI_Request *request)
{
    struct dump_current *current = &call->thread->record->current;

    current->request_count = request != NULL;
    current->request_bytes = sizeof(MPI_Request);
    if (LIKELY(request))
        __builtin_memcpy(&current->requests, request, sizeof(MPI_Request));
}

/* For a hang's report. With threads, the entry may already be that of another's new request. */
static inline void show_as_done(struct dump_handle *entry)
{
    if (LIKELY(entry && !PEEK(library.has_threads)) && entry->at_start == NOT_PERSISTENT)
        entry->kind = DUMP_HANDLE_OTHER;
}

static inline void count_completion(struct call *call, struct awaited awaited,
                                    const MPI_Request *kept_at, const MPI_Status *status)
{
    show_as_done(awaited.entry);
    if (awaited.is_shared)
        place_of(call->thread, kept_at)->key = 0;
    else if (!awaited.at_end || !is_counting(call))
        return;
    else if (LIKELY(awaited.at_end == END_RECV && awaited.counter))
        ((struct dump_op *)store_at(awaited.counter))->recv_bytes +=
            status_bytes_unless_cancelled(status);
    else
        count_unusual_arrival(counter_of(call->thread, awaited.row, awaited.op), awaited.entry,
                              awaited.at_end, status);
}

/* For a request that stays alive, and so must not be counted again. */
static inline void count_early_completion(struct call *call, MPI_Request handle,
                                          const MPI_Status *status)
{
    if (!call->awaited.at_end)
        return;
    count_completion(call, call->awaited, &handle, status);
    if (call->awaited.entry)
        call->awaited.entry->is_due = false;
    else
        handle_bit_set(request_number(handle), false);
}

/*
 * Returns the request's row, or 0. entry is that of the handle before the call, since Open MPI
 * gives a buffered send a new one if its last message is still on its way.
 */
static inline uint32_t count_start(struct call *call, struct dump_handle *entry, MPI_Request handle)
{
    if (UNLIKELY(!entry))
        return 0;
    if (UNLIKELY(entry->key != REQUEST_KEY(handle)))
        request_move(entry, handle);
    if (entry->at_start == START_RECV)
        entry->is_due = is_counting(call);
    else if (UNLIKELY(!is_counting(call)))
        return entry->comm;
    else if (LIKELY(entry->at_start == START_SEND && entry->thread == call->thread->offset))
        count_message(call->thread, store_at(entry->counter), store_at(entry->peer), entry->sent);
    else
        count_unusual_start(call->thread, entry);
    return entry->comm;
}
