/*
 * What the shim and a back end say to each other. The shim loads its back end at the first MPI
 * call, perhaps after an upgrade, so the two may be of different releases.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

    void (*on_init)(void); /* for the thread that has just initialised MPI */

    /* Given by the back end. */
    call_table wrappers;
    int (*read_counters)(const void *comm, struct mpiacct_counters *counters);
    bool (*mark_region)(bool begins, const char *name, size_t max_length); /* false if too early */
};

/* Raise it when a member of struct backend changes its place or meaning. */
enum { BACKEND_VERSION = 2 };

/* The order of a call_table. */
static const char backend_calls[] =
#define WRAP(symbol, ...) #symbol " "
#define HOOK(symbol, ...) #symbol " "
#include "probe/calls/calls.def"
#undef WRAP
#undef HOOK
    ;

/* What a back end exports. The shim starts it only if the first three members equal its own. */
struct backend_interface {
    uint32_t version; /* always the first member */
    uint32_t size;    /* of struct backend */
    const char *calls;
    int (*start)(struct backend *backend); /* 0, or -1 if it does not know the library */
};

#define BACKEND_SYMBOL "mpiacct_backend"
#define DEFINE_BACKEND(start)                                                                      \
    __attribute__((visibility("default")))                                                         \
    const struct backend_interface mpiacct_backend = { BACKEND_VERSION, sizeof(struct backend),    \
                                                       backend_calls, start }
