#include "probe/shim/unseen.h"

#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/shim/objects.h"

static bool start_noted;

void unseen_note_start(void)
{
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

void unseen_report(void)
{
    struct mapping excuse;
    int started = 0;

    if (selected_parts())
        objects_inspect(count_started, &started);
    if (started > (unseen_start_was_noted() ? 1 : 0))
        dump_excuse(&excuse, program_is_excluded() ? DUMP_EXCLUDED : DUMP_BYPASSED, "");
}
