/*
 * What is known of each request and matched message, for whichever thread completes it.
 *
 * Libraries reuse a small set of handles, so entries are overwritten and never removed, and the
 * table needs no lock. An entry belongs to the thread that holds the handle.
 */
#pragma once

#include "probe/count/counters.h"

enum pending_kind {
    PENDING_PLAIN,      /* has nothing more to count */
    PENDING_RECV,       /* its status says what arrived */
    PENDING_BLIND_RECV, /* its status may not */
    PENDING_FIXED_RECV, /* its volume says what arrives after each start */
    PENDING_SEND,       /* each start sends its volume to its peer */
    PENDING_COLLECTIVE, /* each start moves its volume */
};

/* One word, since threads write it at once where a library shares the handle of finished sends. */
struct pending_state {
    _Alignas(uint64_t) uint32_t row; /* 0 if nothing is known */
    uint16_t op;                     /* that made it */
    uint8_t kind;
    bool receives; /* its completion has bytes to count */
};

struct pending {
    uint64_t key;
    struct pending_state state;
    struct volume volume;
    uint32_t peer;
};

enum { PENDING_FIRST_SLOTS = 1024 };
extern struct pending pending_first[PENDING_FIRST_SLOTS];

struct pending *pending_search(uint64_t key, bool add);

/* Where the key is, unless another came first. */
static inline struct pending *pending_home(uint64_t key)
{
    return &pending_first[map_hash(key) % PENDING_FIRST_SLOTS];
}

/* NULL if the key is absent and not to be added, or if memory has run out. */
static inline struct pending *pending_at(uint64_t key, bool add)
{
    struct pending *home = pending_home(key);

    return LIKELY(PEEK(home->key) == key) ? home : pending_search(key, add);
}

static inline struct pending_state pending_state(const struct pending *pending)
{
    struct pending_state state = { 0 };

    if (LIKELY(pending))
        __atomic_load(&pending->state, &state, __ATOMIC_RELAXED);
    return state;
}

static inline void pending_set(struct pending *pending, struct pending_state state)
{
    const struct pending_state old = pending_state(pending);

    /* Writing only a change keeps a shared handle's cache line from bouncing between cores. */
    if (pending && __builtin_memcmp(&old, &state, sizeof state) != 0)
        __atomic_store(&pending->state, &state, __ATOMIC_RELAXED);
}
