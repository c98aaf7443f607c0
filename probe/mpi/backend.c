/* Hands the wrappers to the shim. */
#include "probe/mpi/backend.h"

#include <string.h>

#include "probe/count/regions.h"
#include "probe/mpi/callers.h"
#include "probe/mpi/quick.h"
#include "probe/mpi/wrapper.h"

call_table next_functions;
_Thread_local struct handover handover;

/* Only their addresses are taken here, so their true types do not matter. */
#define WRAP(symbol, ...) void wrap_##symbol(void), tool_##symbol(void);
#define HOOK WRAP
#include "probe/calls/calls.def"
#undef WRAP

static const call_table wrappers = {
#define WRAP(symbol, ...) { [ENTRY_MPI] = tool_##symbol, [ENTRY_PMPI] = wrap_##symbol },
#include "probe/calls/calls.def"
};

static void (*on_init)(void);

void backend_announce_init(void)
{
    on_init();
}

static int start(struct backend *backend)
{
    if (!library_open(backend))
        return -1;
    memcpy(next_functions, backend->next, sizeof next_functions);

    const bool may_be_quick = !callers_open(backend) && !library.is_plain;
    for (int call = 0; call < CALL_COUNT; call++) {
        const bool has_tool = backend->next[call][ENTRY_MPI] != backend->next[call][ENTRY_PMPI];
        for (int entry = 0; entry < ENTRY_POINTS; entry++)
            if (has_tool)
                backend->wrappers[call][entry] = wrappers[call][entry];
            else if (may_be_quick && quick_wrappers[call])
                backend->wrappers[call][entry] = quick_wrappers[call];
            else
                backend->wrappers[call][entry] = wrappers[call][ENTRY_PMPI];
    }
    backend->mark_region = region_mark;
    on_init = backend->on_init;
    backend->read_counters = read_counters;
    return 0;
}

DEFINE_BACKEND(start);
