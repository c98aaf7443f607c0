/* Turns what happens in a wrapped cache into counts. Any thread may be in here at any time. */
#pragma once

#include "common/dump/rcache.h"
#include "probe/rcache/library.h"

/* A cache that was created with events_operations, and with this as their context. */
struct wrapped {
    const struct ucx_operations *operations; /* its creator's, and their context */
    void *context;
    const struct library *library;
    /* NULL while nothing is counted: before wrap_attach, and in a forked child. */
    struct rcache_dump_cache *record;
    struct rcache_dump *dump;
    const void *owner;       /* the events_thread() that counts in owner_hits, if any */
    int64_t clock_offset_ms; /* from clock_ms() to the dump's time */
    const void *cache;
    const size_t *unreleased; /* or NULL */
    atomic_bool closing;
    struct wrapped *next;
};

extern const struct ucx_operations events_operations __attribute__((visibility("hidden")));

/* NULL unless the cache is wrapped. */
static inline struct wrapped *events_find(const struct library *library, const void *cache)
{
    const struct abi *abi = library->abi;

    if (!abi || abi_settings(abi, cache)->operations != &events_operations)
        return NULL;
    return abi_settings(abi, cache)->context;
}

/* A value that no other living thread has. */
const void *events_thread(void);

/*
 * Start and stop counting the cache's inlined hits; one thread at a time may. There is room for a
 * limited number of caches.
 */
bool events_watch(const struct wrapped *wrapped);
void events_unwatch(const struct wrapped *wrapped);
