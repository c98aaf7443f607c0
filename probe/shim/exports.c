#include "probe/shim/exports.h"

#include "probe/shim/entries.h"
#include "probe/shim/lookup.h"
#include "probe/shim/objects.h"

struct withdrawal {
    const function (*next)[ENTRY_POINTS];
    bool mpi_is_local;
};

/* Gives those of an object's symbols that are not NULL the values of the same index. */
static bool rewrite(const struct object *object, Elf64_Sym *const symbols[SLOT_COUNT],
                    const uintptr_t values[SLOT_COUNT])
{
    const Elf64_Sym *last = NULL;

    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        if (symbols[slot] && (!last || symbols[slot] > last))
            last = symbols[slot];
    if (!last)
        return true;

    const size_t size = (size_t)(last + 1 - object->symbols) * sizeof *last;
    if (!object_unprotect(object, object->symbols, size))
        return false;
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
        if (symbols[slot])
            __atomic_store_n(&symbols[slot]->st_value, values[slot], __ATOMIC_RELAXED);
    object_protect(object, object->symbols, size);
    return true;
}

/* Makes an object's definitions of the counted functions name the shim's entries instead. */
static void redirect(const struct object *object, const call_table next, bool done[SLOT_COUNT])
{
    static Elf64_Sym *symbols[SLOT_COUNT];
    static uintptr_t values[SLOT_COUNT];

    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const void *definition = object_find(object, slot_name(slot));
        const unsigned entry = definition ? slot_leading_to(next, slot, definition) : SLOT_COUNT;
        symbols[slot] = entry < SLOT_COUNT ? object_symbol(object, slot_name(slot)) : NULL;
        values[slot] = (uintptr_t)shim_entries + (uintptr_t)entry * ENTRY_BYTES - object->base;
    }
    if (rewrite(object, symbols, values))
        for (unsigned slot = 0; slot < SLOT_COUNT; slot++)
            done[slot] |= symbols[slot] != NULL;
}

static bool holds_any(const struct object *object, const call_table next)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const uintptr_t address = (uintptr_t)next[slot / ENTRY_POINTS][slot % ENTRY_POINTS];
        if (address >= object->start && address < object->end)
            return true;
    }
    return false;
}

/*
 * The dynamic linker passes over a symbol whose value is 0. An MPI that was loaded with RTLD_LOCAL,
 * as Python loads it, is not there for every library, so its own symbols take over from the shim's.
 */
static void withdraw(const struct objects *objects, void *context)
{
    static Elf64_Sym *symbols[SLOT_COUNT];
    static uintptr_t zeros[SLOT_COUNT];
    const struct object *shim = objects_at(objects, shim_entries);
    const struct withdrawal *withdrawal = context;
    const function(*next)[ENTRY_POINTS] = withdrawal->next;
    bool redirected[SLOT_COUNT] = { false };

    EACH_OBJECT (object, objects)
        if (withdrawal->mpi_is_local && holds_any(object, next))
            redirect(object, next, redirected);
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) {
        const bool absent = !next[slot / ENTRY_POINTS][slot % ENTRY_POINTS];
        symbols[slot] = absent || redirected[slot] ? object_symbol(shim, slot_name(slot)) : NULL;
    }
    rewrite(shim, symbols, zeros);
}

void exports_withdraw(const call_table next)
{
    objects_inspect(withdraw, &(struct withdrawal){ next, !lookup_global("PMPI_Init") });
}
