#include "probe/shim/absent.h"

#include <sys/param.h>

#include "probe/shim/entries.h"
#include "probe/shim/lookup.h"
#include "probe/shim/objects.h"
#include "probe/shim/stubs.h"

struct correction {
    const function (*next)[ENTRY_POINTS]; /* NULL before the first call of MPI */
    const void *global_init;              /* the MPI_Init that any library could find, or NULL */
    size_t from, to;                      /* the objects to correct, by their place in the list */
};

static const function (*settled)[ENTRY_POINTS];

struct census {
    size_t objects;
    unsigned long long loads;
};

static bool is_counted(const struct correction *correction, const struct object *definer,
                       unsigned slot)
{
    const void *definition = object_find(definer, slot_name(slot));

    if (slot_at((uintptr_t)definition) < SLOT_COUNT)
        return true;
    return correction->next ? slot_leading_to(correction->next, slot, definition) < SLOT_COUNT
                            : !holds_stubs(definer);
}

/* Where a reference that is bound to a slot's entry belongs, which may be that entry. */
static const void *true_target(const struct objects *objects, const struct correction *correction,
                               struct object *object, unsigned slot, bool weak)
{
    const struct object *shim = objects_at(objects, shim_entries);
    const char *name = slot_name(slot);
    bool defined = false, contested = false;

    EACH_OBJECT (definer, objects) {
        if (definer != shim && object_symbol(definer, name)) {
            defined = true;
            contested |= !is_counted(correction, definer, slot);
        }
    }
    if (!defined && weak)
        return NULL;
    /* What came with the program sees only global definitions, and the slot leads to those. */
    if (!contested || objects_root(objects, object) == objects->first)
        return shim_entries[slot];

    /* A global definition comes first, if it was there when the reference was bound. */
    const struct object *own = objects_resolve(objects, object, name);
    const struct object *global = objects_at(objects, correction->global_init);
    if (!own || is_counted(correction, own, slot) ||
        (global && object_symbol(global, name) && global <= MAX(object, own)))
        return shim_entries[slot];
    return object_find(own, name);
}

static void correct(const struct objects *objects, const struct correction *correction,
                    struct object *object, const Elf64_Rela *reference)
{
    const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(reference->r_info)];
    const void **place = pointer_to(object->base + reference->r_offset);
    const uint64_t kind = ELF64_R_TYPE(reference->r_info);

    /* A program may have unmapped or protected its variables, so only those of MPI's are read. */
    if (kind != ADDRESS && kind != CALL_TARGET &&
        (kind != VARIABLE || !is_mpi_name(object->strings + symbol->st_name)))
        return;

    const void *bound = __atomic_load_n(place, __ATOMIC_RELAXED);
    const unsigned slot = slot_at((uintptr_t)bound);
    if (slot == SLOT_COUNT)
        return;

    const bool weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
    const void *target = true_target(objects, correction, object, slot, weak);
    if (target != bound && object_unprotect(object, place, sizeof *place)) {
        __atomic_store_n(place, target, __ATOMIC_RELAXED);
        object_protect(object, place, sizeof *place);
    }
}

static void correct_objects(const struct objects *objects, void *context)
{
    const struct correction *correction = context;
    const size_t to = MIN(correction->to, (size_t)(objects->end - objects->first));

    for (size_t index = correction->from; index < to; index++) {
        struct object *object = &objects->first[index];
        for (int table = 0; table < REFERENCE_TABLES; table++) {
            const Elf64_Rela *references;
            const size_t count = object_references(object, table, &references);
            for (size_t i = 0; i < count; i++)
                correct(objects, correction, object, &references[i]);
        }
    }
}

static int count_object(struct dl_phdr_info *info, size_t size, void *context)
{
    struct census *census = context;

    (void)size;
    census->loads = info->dlpi_adds;
    census->objects++;
    return 0;
}

/*
 * Another thread may be relocating the newest objects. Any look-up waits for its dlopen to end, so
 * those that were counted before it are safe to write to.
 */
static void correct_newest(const struct census *census, size_t newest)
{
    lookup_global("dlsym");

    /* A look-up that fails calls malloc, which a process without MPI must not see. */
    const void *global_init = objects_define("MPI_Init") ? lookup_global("MPI_Init") : NULL;
    struct correction correction = { .next = __atomic_load_n(&settled, __ATOMIC_ACQUIRE),
                                     .global_init = global_init,
                                     .from = census->objects - MIN(newest, census->objects),
                                     .to = census->objects };

    objects_inspect(correct_objects, &correction);
}

void absent_catch_up(void)
{
    static unsigned long long loads_seen;
    struct census census = { 0 };

    dl_iterate_phdr(count_object, &census);
    const unsigned long long before =
        __atomic_exchange_n(&loads_seen, census.loads, __ATOMIC_RELAXED);
    if (before == 0 || before < census.loads)
        correct_newest(&census, before ? census.loads - before : SIZE_MAX);
}

void absent_correct_all(void)
{
    struct census census = { 0 };

    dl_iterate_phdr(count_object, &census);
    correct_newest(&census, SIZE_MAX);
}

void absent_settle(const call_table next)
{
    __atomic_store_n(&settled, next, __ATOMIC_RELEASE);
    absent_correct_all();
}
