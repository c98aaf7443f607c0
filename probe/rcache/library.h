/*
 * Finds the UCX that a call would have reached without the probe. It may have been loaded late and
 * locally, and a process may hold two, so the answer depends on who calls.
 */
#pragma once

#include <stdatomic.h>

#include "probe/rcache/abi.h"

struct ucx_version {
    unsigned major, minor, release; /* all 0 if unknown */
};

/* One libucs. It stays loaded, and this stays valid, until the process ends. */
struct library {
    ucx_create *create;
    ucx_get *get;
    ucx_destroy *destroy;
    ucx_lookup *lookup;
    void *handle;
    _Atomic(const struct abi *) abi; /* NULL until library_identify finds a tested release */
};

enum { LIBRARY_MAX_CALLERS = 32 };

/* The address range of a module that has called UCX. Writing the size publishes the entry. */
struct library_caller {
    word start;
    _Atomic word size;
    struct library *library;
};

extern struct library_caller library_callers[LIBRARY_MAX_CALLERS]
    __attribute__((visibility("hidden")));

struct library *library_resolve(const void *caller) __attribute__((cold));

/* The libucs of the code at this address, or NULL if none is loaded. Leaves errno unchanged. */
static inline struct library *library_of(const void *caller)
{
    for (int i = 0; i < LIBRARY_MAX_CALLERS; i++) {
        const struct library_caller *known = &library_callers[i];
        word size = atomic_load_explicit(&known->size, memory_order_acquire);

        if (size == 0)
            break;
        if ((word)caller - known->start < size)
            return known->library;
    }
    return library_resolve(caller);
}

/* Returns the library's release, and sets its abi. */
struct ucx_version library_identify(struct library *library, const void *caller);

/* The caller's ucp_init_version and its release, or NULL. */
ucx_init *library_find_init(const void *caller, struct ucx_version *version);
