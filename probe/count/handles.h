/*
 * What is known of each request, matched message and datatype, for whichever thread uses it next.
 * The entries are in the dump, so that a killed rank's waits can be explained.
 *
 * Libraries reuse a small set of handles, so entries are overwritten and never removed, and finding
 * one needs no lock. An entry belongs to the thread that holds the handle.
 */
#pragma once

#include "probe/count/relaxed.h"
#include "probe/count/store.h"

struct handle_index {
    uint32_t shift, mask;
    uint32_t slots[]; /* offsets in the dump, or 0 */
};

extern struct handle_index *handle_index __attribute__((visibility("hidden")));

/* With an open store. */
bool handles_open(void);

/* Finds or adds. NULL if the cap on memory leaves no room for that need. */
struct dump_handle *handle_add(uint64_t key, enum need need);

static inline size_t handle_home(const struct handle_index *index, uint64_t key)
{
    return key * UINT64_C(0x9E3779B97F4A7C15) >> index->shift;
}

/* NULL if the key is absent. A free slot leads to the dump's magic, which equals no key. */
static inline struct dump_handle *handle_find(uint64_t key)
{
    const struct handle_index *index = __atomic_load_n(&handle_index, __ATOMIC_ACQUIRE);

    for (size_t place = handle_home(index, key);; place = (place + 1) & index->mask) {
        const uint32_t offset = __atomic_load_n(&index->slots[place], __ATOMIC_ACQUIRE);
        struct dump_handle *entry = store_at(offset);
        if (LIKELY(entry->key == key))
            return entry;
        if (!offset)
            return NULL;
    }
}

/*
 * A request that found no room still gets one bit, which says whether it is a receive. Requests are
 * given by numbers that lie close together. Setting fails if there is no room for that either.
 */
bool handle_bit_set(uint64_t number, bool value);
bool handle_bit(uint64_t number);
