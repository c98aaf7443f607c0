/* What the shim and a back end say to each other. The two are always installed together. */
#pragma once

#include <stdbool.h>

#include "probe/calls/rows.h"

enum call_id {
#define WRAP(symbol, ...) CALL_##symbol,
#define HOOK(symbol, ...) CALL_##symbol,
#include "probe/calls/calls.def"
#undef WRAP
#undef HOOK
    CALL_COUNT
};

/* Each call has two entry points: MPI_X, which another tool may define too, and PMPI_X. */
enum entry_point { ENTRY_MPI, ENTRY_PMPI, ENTRY_POINTS };

typedef void (*function)(void);
typedef function call_table[CALL_COUNT][ENTRY_POINTS];

struct mpiacct_counters;

struct backend {
    /* Given by the shim. */
    const char *library;               /* "Open MPI 4.1.4" */
    void *(*find)(const char *symbol); /* in the MPI library; NULL if it is not there */
    call_table next;                   /* where each entry point would lead without the probe */

    /* Given by the back end. */
    call_table wrappers;
    int (*read_counters)(const void *comm, struct mpiacct_counters *counters);
};

/* The one name that a back end exports. Returns 0, or -1 if the library is not one that it knows.
 */
#define BACKEND_START "mpiacct_backend_start"
typedef int backend_start(struct backend *backend);
