/* What UCX's registration caches held in a node's processes. Any uint64_t may be UNKNOWN. */
#pragma once

#include "common/bundle/kind.h"

enum {
    RCACHE_MAX_POINTS = 64,
    RCACHE_MAX_INTERVAL_MS = 3600 * 1000, /* between samples */
    RCACHE_MAX_SHIFT = 30,
};

/* The value of a limit that is known not to be set. */
#define RCACHE_NO_LIMIT COUNT_MAX

/* Stored in the database, and ordered so that a step's state is the highest of its caches'. */
enum rcache_state {
    RCACHE_NO_CACHE,    /* UCX ran without one */
    RCACHE_EMPTY,       /* nothing was ever seen in it */
    RCACHE_UNAVAILABLE, /* there is one, and no safe way to read it */
    RCACHE_SAMPLED,     /* read from UCX's VFS: no events, and peaks are only the highest sample */
    RCACHE_ACTIVE,
    RCACHE_STATES
};

enum rcache_figure {
    /* Levels at one moment. */
    RCACHE_REGIONS,
    RCACHE_BYTES,
    RCACHE_UNRELEASED, /* bytes that were unmapped and await UCX's clean-up */
    /* Events up to that moment. */
    RCACHE_HITS,
    RCACHE_MISSES,
    RCACHE_EVICTIONS,
    RCACHE_INVALIDATIONS,
    RCACHE_FIGURES,
    RCACHE_LEVELS = RCACHE_HITS,
};

struct rcache_point {
    uint64_t figures[RCACHE_FIGURES];
};

/*
 * Point i is the state at (first + i + 1) * (interval_ms << shift) milliseconds since the epoch,
 * or at the cache's end if that came sooner. So series of one interval_ms can be added up.
 */
struct rcache_series {
    uint32_t interval_ms, shift;
    uint64_t first;
    LIST(struct rcache_point) points;
};

/* The regions of min_bytes to max_bytes. */
struct rcache_size {
    uint64_t min_bytes, max_bytes;
    uint64_t regions; /* at the end */
    uint64_t registrations;
};

struct rcache_cache {
    const char *name;   /* NULL where the state says that there is none to name */
    uint32_t state;     /* enum rcache_state */
    uint64_t instances; /* above 1 where caches that lived side by side share this record */
    uint64_t start_ms;  /* since the epoch */
    uint64_t lifetime_ms;
    struct rcache_point end; /* just before it was destroyed, or at the last sign of life */
    uint64_t peaks[RCACHE_LEVELS];
    uint64_t limits[RCACHE_LEVELS]; /* of each instance */
    bool hits_approximate;
    uint64_t failures;    /* requests whose registration failed */
    uint64_t register_ns; /* spent in registering and deregistering */
    uint64_t peak_queued; /* unreleased regions and ranges; known where the bytes are not */
    LIST(struct rcache_size) sizes;
    struct rcache_series series;
    const struct bytes *unread; /* see codec_end_added */
};

/* A process that used UCX. */
struct rcache_process {
    uint32_t pid;
    uint64_t rank;   /* in its MPI world, or else the launcher's task id */
    const char *ucx; /* "1.13.1", or NULL */
    uint64_t peak_pinned, peak_locked, lock_limit; /* bytes: VmPin, VmLck and RLIMIT_MEMLOCK */
    LIST(struct rcache_cache) caches;              /* at least one */
    const struct bytes *unread;                    /* see codec_end_added */
};

struct rcache_section {
    LIST(struct rcache_process) processes;
    const struct bytes *unread; /* see codec_end_added */
};

/* Makes a record without a name or series, in which every figure is unknown. */
void rcache_cache_init(struct rcache_cache *cache, enum rcache_state state);

enum { TAG_RCACHE = 4, SECTION_RCACHE = SECTION(TAG_RCACHE) };

extern const struct data_kind data_kind_rcache;

static inline struct rcache_section *bundle_rcache(struct bundle *bundle)
{
    return bundle_data(bundle, &data_kind_rcache);
}
