#include "probe/shim/unseen.h"

#include <string.h>

#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/shim/entries.h"
#include "probe/shim/objects.h"

static bool start_noted;
static const function (*counted_calls)[ENTRY_POINTS];

void unseen_note_start(const call_table counted)
{
    __atomic_store_n(&counted_calls, counted, __ATOMIC_RELEASE);
    __atomic_store_n(&start_noted, true, __ATOMIC_RELAXED);
}

bool unseen_start_was_noted(void)
{
    return __atomic_load_n(&start_noted, __ATOMIC_RELAXED);
}

/* Only Open MPI's and MPICH's kin are asked: a library that forwards to one may not be ready. */
static void count_started(const struct objects *objects, void *count)
{
    EACH_OBJECT (object, objects) {
        int (*initialized)(int *) = object_find(object, "PMPI_Initialized");
        int flag = 0;
        if (initialized && (object_symbol(object, "ompi_mpi_init") ||
                            object_symbol(object, "MPIR_Err_create_code")))
            *(int *)count += initialized(&flag) == 0 && flag;
    }
}

static bool goes_round_shim(const struct object *object, const Elf64_Rela *reference,
                            const struct object *mpi)
{
    const uint64_t kind = ELF64_R_TYPE(reference->r_info);
    if (kind != ADDRESS && kind != CALL_TARGET)
        return false;

    /* The address comes first, since reading every name would page in every library's. */
    const uintptr_t target = *(const uintptr_t *)pointer_to(object->base + reference->r_offset);
    if (target < mpi->start || target >= mpi->end)
        return false;
    const Elf64_Sym *symbol = &object->symbols[ELF64_R_SYM(reference->r_info)];
    const char *name = object->strings + symbol->st_name;
    return is_mpi_name(name) && slot_named(name) < SLOT_COUNT;
}

/* RTLD_DEEPBIND binds a library to its own dependencies before any preloaded one. */
static void find_direct_caller(const struct objects *objects, void *name)
{
    const struct object *mpi = objects_at(objects, counted_calls[CALL_MPI_Init][ENTRY_PMPI]);

    EACH_OBJECT (object, objects) {
        for (int table = 0; mpi && object != mpi && table < REFERENCE_TABLES; table++) {
            const Elf64_Rela *references;
            for (size_t i = object_references(object, table, &references); i-- > 0;) {
                if (goes_round_shim(object, &references[i], mpi)) {
                    strncpy(name, basename(object->path), DUMP_NAME_BYTES - 1);
                    return;
                }
            }
        }
    }
}

void unseen_report(void)
{
    char direct_caller[DUMP_NAME_BYTES] = "";
    struct mapping excuse;
    int started = 0;

    if (!selected_parts() || !objects_define("PMPI_Initialized"))
        return;
    objects_inspect(count_started, &started);
    if (__atomic_load_n(&counted_calls, __ATOMIC_ACQUIRE))
        objects_inspect(find_direct_caller, direct_caller);
    if (started > (unseen_start_was_noted() ? 1 : 0))
        dump_excuse(&excuse, program_is_excluded() ? DUMP_EXCLUDED : DUMP_BYPASSED, "");
    else if (*direct_caller)
        dump_excuse(&excuse, DUMP_PARTLY_BYPASSED, direct_caller);
}
