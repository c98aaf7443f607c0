/* A thread's counters in the dump. A row is given by its offset. */
#pragma once

#include "probe/count/thread.h"

/* What one message, collective or one-sided access moved, as seen by this rank. */
struct volume {
    uint64_t sent, received;
    uint64_t logical;
    bool rooted;
};

/* With the store's lock, once the rows are open. */
bool counters_open(void);

/* If even the overflow row has no room, these return a record that no reader looks at. */
struct dump_op *counter_add(struct thread *thread, uint32_t row, uint32_t op);
struct dump_peer *peer_of(struct thread *thread, uint32_t row, uint32_t kind, uint32_t rank);

static inline uint64_t counter_key(uint32_t row, uint32_t op)
{
    return (uint64_t)op << 32 | row;
}

/* Past the cap it is the overflow row's. */
static inline struct dump_op *counter_of(struct thread *thread, uint32_t row, uint32_t op)
{
    struct dump_op *counter = map_find(&thread->counters, counter_key(row, op));

    return LIKELY(counter) ? counter : counter_add(thread, row, op);
}

static inline void count_size(struct dump_op *counter, uint64_t bytes)
{
    BUMP(counter->sizes[LIKELY(bytes) ? (unsigned)(63 ^ __builtin_clzll(bytes)) + 1 : 0], 1);
}

static inline void count_at_peer(struct dump_peer *peer, uint64_t bytes)
{
    peer->messages++;
    peer->bytes += bytes;
}

static inline void count_message(struct thread *thread, struct dump_op *counter,
                                 struct dump_peer *peer, uint64_t bytes)
{
    counter->sent_bytes += bytes;
    thread->point->bytes[DUMP_P2P] += bytes;
    thread->totals.p2p_messages++;
    count_size(counter, bytes);
    count_at_peer(peer, bytes);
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
