#include <string.h>

#include "probe/shim/entries.h"

/* Arrays and not pointers, which would each need a relocation. */
static const char profiling_names[CALL_COUNT][sizeof "PMPI_Intercomm_create_from_groups" + 6] = {
#define WRAP(symbol, ...) "P" #symbol,
#define HOOK(symbol, ...) "P" #symbol,
#include "probe/calls/calls.def"
};

const char *slot_name(unsigned slot)
{
    return profiling_names[slot / ENTRY_POINTS] + (slot % ENTRY_POINTS == ENTRY_MPI);
}

unsigned slot_named(const char *name)
{
    unsigned slot = 0;

    while (slot < SLOT_COUNT && strcmp(slot_name(slot), name) != 0)
        slot++;
    return slot;
}
