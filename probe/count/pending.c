#include "probe/count/pending.h"

#include <stdlib.h>

#include "probe/count/store.h"

/* A key that finds no place near its home goes on to the next table, which is larger. */
enum { TABLES = 8, GROWTH_BITS = 2, NEAR = 8 };

struct pending pending_first[PENDING_FIRST_SLOTS];

static struct pending *tables[TABLES] = { pending_first };

static size_t slots_in(unsigned level)
{
    return (size_t)PENDING_FIRST_SLOTS << level * GROWTH_BITS;
}

static struct pending *table_at(unsigned level, bool add)
{
    struct pending *table = __atomic_load_n(&tables[level], __ATOMIC_ACQUIRE);

    if (table || !add)
        return table;
    store_lock();
    table = tables[level];
    if (!table && (table = calloc(slots_in(level), sizeof *table))) {
        store_charge(slots_in(level) * sizeof *table);
        __atomic_store_n(&tables[level], table, __ATOMIC_RELEASE);
    }
    store_unlock();
    return table;
}

struct pending *pending_search(uint64_t key, bool add)
{
    for (unsigned level = 0; level < TABLES; level++) {
        struct pending *table = table_at(level, add);
        if (!table)
            break;
        for (uint32_t step = 0; step < NEAR; step++) {
            struct pending *slot = &table[(map_hash(key) + step) & (slots_in(level) - 1)];
            uint64_t found = PEEK(slot->key);
            if (!found && !add)
                return NULL;
            if (!found && __atomic_compare_exchange_n(&slot->key, &found, key, false,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                return slot;
            if (found == key)
                return slot;
        }
    }
    if (add)
        store_flag(DUMP_LOST);
    return NULL;
}
