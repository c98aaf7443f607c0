/* A thread's counters in the dump. A row is given by its offset. */
#pragma once

#include "probe/count/thread.h"

/* What one message, collective or one-sided access moved, as seen by this rank. */
struct volume {
    uint64_t sent, received;
    uint64_t logical;
    bool rooted;
};

struct dump_op *counter_add(struct thread *thread, uint32_t row, uint32_t op);
struct dump_peer *peer_add(struct thread *thread, uint32_t row, uint32_t kind, uint32_t rank);

static inline uint64_t counter_key(uint32_t row, uint32_t op)
{
    return (uint64_t)op << 32 | row;
}

/* Rows are aligned, which leaves their low bits for the kind. */
static inline uint64_t peer_key(uint32_t row, uint32_t kind, uint32_t rank)
{
    return (uint64_t)rank << 32 | row | kind;
}

/* Past the cap it is the overflow row's. NULL only if counts are being lost. */
static inline struct dump_op *counter_of(struct thread *thread, uint32_t row, uint32_t op)
{
    struct dump_op *counter = map_find(&thread->counters, counter_key(row, op));

    return LIKELY(counter) ? counter : counter_add(thread, row, op);
}

static inline void count_size(struct dump_op *counter, uint64_t bytes)
{
    BUMP(counter->sizes[bytes ? 64 - __builtin_clzll(bytes) : 0], 1);
}

static inline void count_at_peer(struct dump_peer *peer, uint64_t bytes)
{
    peer->messages++;
    peer->bytes += bytes;
}

static inline void count_peer(struct thread *thread, const struct dump_op *counter, uint32_t kind,
                              uint32_t rank, uint64_t bytes)
{
    struct dump_peer *peer = map_find(&thread->peers, peer_key(counter->comm, kind, rank));

    if (LIKELY(peer) || (peer = peer_add(thread, counter->comm, kind, rank)))
        count_at_peer(peer, bytes);
}

static inline void count_payload(struct thread *thread, struct dump_op *counter, uint64_t bytes)
{
    counter->sent_bytes += bytes;
    thread->point->bytes[DUMP_P2P] += bytes;
    thread->totals.p2p_messages++;
    count_size(counter, bytes);
}

static inline void count_message(struct thread *thread, struct dump_op *counter, uint32_t rank,
                                 uint64_t bytes)
{
    count_payload(thread, counter, bytes);
    count_peer(thread, counter, DUMP_PEER_P2P, rank, bytes);
}

static inline void count_volume(struct thread *thread, struct dump_op *counter,
                                struct volume volume)
{
    counter->sent_bytes += volume.sent;
    counter->recv_bytes += volume.received;
    BUMP(counter->logical_bytes, volume.logical);
    BUMP(counter->rooted, volume.rooted);
    thread->point->bytes[DUMP_COLL] += volume.sent;
    count_size(counter, volume.sent ? volume.sent : volume.received);
}

struct mpiacct_counters;

/* Sums a row's collectives over all threads. */
void counters_sum(uint32_t row, struct mpiacct_counters *sums);
