/* Hands the wrappers to the shim. */
#include <string.h>

#include "probe/mpi/library.h"
#include "probe/mpi/lifecycle.h"
#include "probe/mpi/quick.h"

call_table next_functions;
_Thread_local bool entered_through_tool;

/* Only their addresses are taken here, so their true types do not matter. */
#define WRAP(symbol, ...) void wrap_##symbol(void), tool_##symbol(void);
#define HOOK WRAP
#include "probe/calls/calls.def"
#undef WRAP

static const call_table wrappers = {
#define WRAP(symbol, ...) { [ENTRY_MPI] = tool_##symbol, [ENTRY_PMPI] = wrap_##symbol },
#include "probe/calls/calls.def"
};

static int start(struct backend *backend)
{
    if (!library_open(backend))
        return -1;
    memcpy(next_functions, backend->next, sizeof next_functions);
    for (int call = 0; call < CALL_COUNT; call++) {
        const bool has_tool = backend->next[call][ENTRY_MPI] != backend->next[call][ENTRY_PMPI];
        for (int entry = 0; entry < ENTRY_POINTS; entry++)
            if (has_tool)
                backend->wrappers[call][entry] = wrappers[call][entry];
            else if (quick_wrappers[call])
                backend->wrappers[call][entry] = quick_wrappers[call];
            else
                backend->wrappers[call][entry] = wrappers[call][ENTRY_PMPI];
    }
    backend->read_counters = read_counters;
    return 0;
}

DEFINE_BACKEND(start);
