/*
 * The shim of mpiacct 1.0 checks no version. A rank that started before an upgrade, and makes its
 * first MPI call after it, arrives here with that release's table. It runs on, uncounted.
 */
#include <string.h>

#include "probe/runtime/dump_header.h"

/* Release 1.0's struct backend. */
struct old_backend {
    const char *library;
    void *(*find)(const char *symbol);
    void (*next[370][2])(void);
    void (*wrappers[370][2])(void);
    int (*read_counters)(const void *comm, void *counters);
};

__attribute__((visibility("default"))) int mpiacct_backend_start(struct old_backend *backend);

static int no_counters(const void *comm, void *counters)
{
    (void)comm;
    (void)counters;
    return -1;
}

/* Refusing would make that shim report a missing back end, which is not the cause. */
int mpiacct_backend_start(struct old_backend *backend)
{
    struct mapping excuse;

    dump_excuse(&excuse, DUMP_OTHER_RELEASE, backend->library);
    memcpy(backend->wrappers, backend->next, sizeof backend->wrappers);
    backend->read_counters = no_counters;
    return 0;
}
