/*
 * A thread's cache of where a call is counted, so that one look-up finds all of it. The maps in
 * struct thread hold the truth, so a route may be forgotten at any time.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "probe/count/relaxed.h"

/* A communicator, window or file; an operation on it; and for some operations, a peer. */
struct route_key {
    uint64_t object;
    uint32_t use; /* below 1 << ROUTE_USE_BITS */
    int peer;
};

struct route {
    uint64_t object, tag;
    void *shape;
    uint32_t counter, peer; /* offsets in the dump */
};

/* A slot of an earlier generation is free, so forgetting all routes is one addition. */
struct routes {
    struct route *slots;
    uint32_t shift, generation;
    uint32_t mask, count;
};

enum { ROUTE_USE_BITS = 12, ROUTE_GENERATION = 1 << ROUTE_USE_BITS };

bool routes_open(struct routes *routes);
void routes_forget(struct routes *routes);

/* For a key that is absent. */
void routes_add(struct routes *routes, struct route_key key, struct route route);

static inline uint64_t route_tag(const struct routes *routes, struct route_key key)
{
    return (uint64_t)(uint32_t)key.peer << 32 | (routes->generation + key.use);
}

static inline bool route_is_free(const struct routes *routes, const struct route *slot)
{
    return (uint32_t)slot->tag - routes->generation >= ROUTE_GENERATION;
}

/* Multiples of an irrational number spread evenly, so evenly spaced handles or peers do too. */
static inline size_t route_home(const struct routes *routes, struct route_key key)
{
    return (key.object * UINT64_C(0x9E3779B97F4A7C15) + key.use * UINT64_C(0xBB67AE8584CAA73B) +
            (uint32_t)key.peer * UINT64_C(0x6A09E667F3BCC909)) >>
           routes->shift;
}

static inline const struct route *routes_find(const struct routes *routes, struct route_key key)
{
    const uint64_t tag = route_tag(routes, key);

    for (size_t index = route_home(routes, key);; index = (index + 1) & routes->mask) {
        const struct route *slot = &routes->slots[index];
        if (LIKELY(slot->object == key.object && slot->tag == tag))
            return slot;
        if (route_is_free(routes, slot))
            return NULL;
    }
}
