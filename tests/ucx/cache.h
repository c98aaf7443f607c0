/*
 * Drives a real registration cache of libucs, through the headers of whichever UCX it is built for.
 * Nothing is really registered, so buffers are only addresses: buffer i starts at (i + 1) * 4 GiB.
 */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#define NO_LIMIT ((size_t)-1)

struct cache {
    struct ucs_rcache *rcache;
    const char *name;
    struct cache *below; /* registers through this one, if set */
    bool refuses;        /* registration fails */
    /* What UCX asked of the cache's owner: the tests' own record, beside the probe's. */
    _Atomic unsigned long registered, deregistered;
};

/* Each of these aborts if UCX fails. */
void cache_create(struct cache *cache, const char *name, size_t max_regions, size_t max_bytes);
void cache_destroy(struct cache *cache);

/* Gets the buffer's region and puts it back, as sending from it would. */
void cache_use(struct cache *cache, size_t buffer, size_t bytes);

/* Tells every cache that the buffer was unmapped. */
void buffer_unmap(size_t buffer, size_t bytes);

/* A number from the cache's directory in UCX's VFS, such as "num_regions". */
unsigned long cache_read(const struct cache *cache, const char *file);
