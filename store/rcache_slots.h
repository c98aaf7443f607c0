/*
 * Puts a bundle's rcache series on its step's common clock, whose interval is the longest of any
 * series in the step. Slot k ends k + 1 such intervals after the epoch.
 */
#pragma once

#include "store/table.h"

#define RCACHE_SLOT_COLUMNS                                                                        \
    "cache, slot, start_ms, end_ms, processes, regions, bytes, unreleased, hits, misses, "         \
    "evictions, invalidations, top_regions, top_bytes, hits_approximate"

/* One cache in one slot, or the sum of several. */
struct rcache_slot {
    uint64_t rank;
    const char *cache;
    uint64_t slot;
    uint64_t start_ms, end_ms; /* the part of the slot in which it lived */
    uint64_t processes;
    struct rcache_point point;       /* levels at end_ms, and the events since start_ms */
    uint64_t top_regions, top_bytes; /* of any one process */
    bool hits_approximate;
};

struct rcache_slots {
    struct rcache_slot *items;
    size_t count, capacity;
};

/* Appends the slots of every cache. They live in the bundle's arena. */
int rcache_slots_read(struct table_rows *rows, struct rcache_slots *slots, struct error *err);

/* Appends the cells of RCACHE_SLOT_COLUMNS. */
void rcache_slot_cells(struct table_rows *rows, const struct rcache_slot *slot);
