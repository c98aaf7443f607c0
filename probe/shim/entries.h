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
#endif
