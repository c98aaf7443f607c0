/* The rank's dump, the cap on its memory, and the lock around whatever threads share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/dump/mpi.h"

/* As the cap comes near, these stop in this order. What keeps totals exact never does. */
enum need { NEED_SPEED, NEED_REQUEST, NEED_ROW, NEED_PEER, NEED_TOTALS };

/* NULL until the store is open. */
extern struct dump_header *store_header __attribute__((visibility("hidden")));

bool store_open(const struct dump_header *header);

/* For a forked child, which must not write to its parent's dump. */
void store_detach(void);

/* Never call MPI while holding it. errno is after store_unlock as it was before store_lock. */
void store_lock(void);
void store_unlock(void);

/* Whether there is room for more; if not, the dump says so. Needs no lock. */
bool store_has_room(enum need need);

/* Whether so many bytes would fit. It leaves no trace. */
bool store_can_afford(size_t bytes, enum need need);

/* Counts private memory against the cap. */
void store_charge(size_t bytes);
void store_refund(size_t bytes);

/* Sets an enum dump_flag. */
void store_flag(enum dump_flag flag);

/* With the lock: returns a zeroed record, or NULL. Readers see it after store_publish. */
void *store_append(enum dump_type type, size_t size, enum need need);
void store_publish(void);

static inline uint32_t store_offset(const void *record)
{
    return (uint32_t)((const char *)record - (const char *)store_header);
}

static inline void *store_at(uint32_t offset)
{
    return (char *)store_header + offset;
}
