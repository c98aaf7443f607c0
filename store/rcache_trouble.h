/* Judges a process's registration caches. docs/rcache.md gives the thresholds. */
#pragma once

#include "common/bundle/rcache.h"

/* With what amount and reference are for each. */
enum trouble_kind {
    TROUBLE_EVICTIONS,     /* evictions, among so many lookups */
    TROUBLE_INVALIDATIONS, /* invalidations, among so many lookups */
    TROUBLE_BYTES_GROW,    /* bytes at the end, and halfway */
    TROUBLE_REGIONS_GROW,  /* regions at the end, and halfway */
    TROUBLE_FAILURES,      /* failed registrations, and the limit on locked memory */
    TROUBLE_LOCK_LIMIT,    /* pinned or locked bytes, and their limit */
    TROUBLE_BYTE_LIMIT,    /* peak bytes, and their limit */
    TROUBLE_REGION_LIMIT,  /* peak regions, and their limit */
    TROUBLE_BACKLOG,       /* unmapped bytes that were still registered, and UCX's limit on them */
    TROUBLE_KINDS
};

/* As stored in rcache_trouble.kind. */
extern const char *const trouble_names[TROUBLE_KINDS];

/* An amount of 0 is no trouble. */
struct trouble {
    uint64_t amount, reference;
    uint64_t cost_ns; /* or UNKNOWN */
    const char *cache;
};

/* Sets each kind to the process's worst case of it. */
void trouble_find(const struct rcache_process *process, struct trouble found[TROUBLE_KINDS]);
