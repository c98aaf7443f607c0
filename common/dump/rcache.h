/*
 * The file in which a process keeps what it sees of UCX's registration caches, in the machine's
 * byte order. It can be read at any moment, also after the process was killed.
 */
#pragma once

#include <stdatomic.h>

#include "common/bundle/rcache.h"

#define RCACHE_DUMP_SUFFIX ".rcache"
#define RCACHE_DUMP_MAGIC UINT64_C(0x686361637269706d) /* "mpircach" */

enum {
    RCACHE_DUMP_VERSION = 1,
    RCACHE_DUMP_CACHES = 12,
    RCACHE_DUMP_NAME = 48,
    /* Bin k holds regions of 2^(k-1) to 2^k - 1 bytes, and the last also all that are larger. */
    RCACHE_DUMP_BINS = 44,
    /* The reader makes the last point of a series from the counters. */
    RCACHE_DUMP_POINTS = RCACHE_MAX_POINTS - 1,
};

enum rcache_dump_flag {
    RCACHE_DUMP_SAMPLED = 1 << 0,     /* only levels, limits, queued and sizes, from UCX's VFS */
    RCACHE_DUMP_INLINE_HITS = 1 << 1, /* hits are inferred from page table lookups */
    RCACHE_DUMP_NO_HITS = 1 << 2,     /* some hits went unseen */
    RCACHE_DUMP_NO_BACKLOG = 1 << 3,
    /* UCP's cache up to 1.15, which registers later, and through the transports' own caches. */
    RCACHE_DUMP_STACKED = 1 << 4,
};

struct rcache_dump_amount {
    _Atomic uint64_t regions, bytes;
    _Atomic uint64_t bins[RCACHE_DUMP_BINS];
};

/* Caches of one name share a record when one follows another, or when there are many. */
struct rcache_dump_cache {
    _Alignas(64) _Atomic uint64_t owner_hits; /* one thread's, which needs no atomic addition */
    _Atomic uint64_t peak_unreleased;
    _Alignas(64) _Atomic uint64_t other_hits;
    _Atomic uint64_t false_hits; /* among the two above */
    _Atomic uint64_t misses, evictions, invalidations, failures, register_ns;
    _Atomic uint64_t peak_regions, peak_bytes;
    _Atomic uint64_t registrations[RCACHE_DUMP_BINS];
    struct rcache_dump_amount held;
    struct rcache_dump_amount retired; /* by destroying caches, since one was last created */

    char name[RCACHE_DUMP_NAME];
    _Atomic uint32_t flags;  /* enum rcache_dump_flag */
    _Atomic uint32_t series; /* an index into the dump's */
    _Atomic uint32_t live;
    uint32_t most_live;
    uint32_t first_bin, last_bin; /* these two also hold all smaller and all larger regions */
    uint64_t limits[RCACHE_LEVELS];
    uint64_t unreleased, peak_queued;
    uint64_t created_ms;      /* since the epoch */
    _Atomic uint64_t seen_ms; /* its last sample, registration or deregistration */
};

/* As struct rcache_series. */
struct rcache_dump_series {
    uint64_t first;
    uint32_t shift;
    _Atomic uint32_t count;
    struct rcache_point points[RCACHE_DUMP_POINTS];
};

struct rcache_dump {
    uint64_t magic;
    uint32_t version;
    uint32_t pid;
    uint64_t task; /* the launcher's number for the process, or UNKNOWN */
    char ucx[24];  /* "1.13.1", or empty */
    uint32_t interval_ms;
    _Atomic uint32_t cache_count;
    _Atomic uint32_t unreadable; /* caches that have no record */
    _Atomic uint32_t memory_known;
    _Atomic uint64_t peak_pinned, peak_locked, lock_limit;
    /* The file may end here while cache_count is 0. */
    struct rcache_dump_cache caches[RCACHE_DUMP_CACHES];
    /* A series is thinned into the one that is spare, so that a kill cannot leave it half done. */
    struct rcache_dump_series series[RCACHE_DUMP_CACHES + 1];
};

enum { RCACHE_DUMP_HEADER = offsetof(struct rcache_dump, caches) };

static inline uint64_t rcache_dump_hits(const struct rcache_dump_cache *cache)
{
    uint64_t false_hits = cache->false_hits;
    uint64_t hits = cache->owner_hits + cache->other_hits;

    return hits > false_hits ? hits - false_hits : 0;
}
