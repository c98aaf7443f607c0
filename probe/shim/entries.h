/* The exported MPI functions of entries.S, which has one for each slot of a call_table. */
#pragma once

#define ENTRY_BYTES 32

#ifndef __ASSEMBLER__
#include <stdint.h>

#include "probe/shim/backend.h"

enum { SLOT_COUNT = CALL_COUNT * ENTRY_POINTS };

extern const char shim_entries[SLOT_COUNT][ENTRY_BYTES] __attribute__((visibility("hidden")));

/* SLOT_COUNT if the address is not that of an entry. */
static inline unsigned slot_at(uintptr_t address)
{
    const uintptr_t offset = address - (uintptr_t)shim_entries;

    return offset < sizeof shim_entries ? (unsigned)(offset / ENTRY_BYTES) : SLOT_COUNT;
}

const char *slot_name(unsigned slot);

/* SLOT_COUNT if no entry has that name. */
unsigned slot_named(const char *name);

/* Calls no library, and so is safe while a sanitizer starts. */
static inline bool is_mpi_name(const char *name)
{
    name += *name == 'P';
    return name[0] == 'M' && name[1] == 'P' && name[2] == 'I';
}

/* The slot whose entry leads to that definition of the slot's name, or SLOT_COUNT. */
static inline unsigned slot_leading_to(const call_table next, unsigned slot, const void *definition)
{
    const unsigned call = slot / ENTRY_POINTS;

    if (definition == (void *)next[call][slot % ENTRY_POINTS])
        return slot;
    return definition == (void *)next[call][ENTRY_PMPI] ? call * ENTRY_POINTS + ENTRY_PMPI
                                                        : SLOT_COUNT;
}
#endif
