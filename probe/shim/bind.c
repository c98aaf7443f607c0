/* Fills the slots that the entry points jump through, when a process first calls MPI. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "include/mpiacct.h"
#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/shim/absent.h"
#include "probe/shim/entries.h"
#include "probe/shim/identify.h"
#include "probe/shim/lookup.h"

/* Both are used by entries.S. */
call_table shim_slots;
function shim_bind(unsigned slot);

/* PROBE_LOOKUP, for mpiacct-nettest. */
__attribute__((visibility("default"))) void *mpiacct_probe_next(const char *symbol);

static pthread_mutex_t binding = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct backend backend;
static bool bound, counting;

/* Stands for a function that nothing defines, which a program found by looking for it. */
static int missing_function(void)
{
    return -1;
}

static void *load_backend(const char *name)
{
    char path[PATH_MAX];
    Dl_info shim;

    if (!dladdr(&backend, &shim))
        return NULL;
    const char *slash = strrchr(shim.dli_fname, '/');
    snprintf(path, sizeof path, "%.*slibmpiacct-%s.so",
             slash ? (int)(slash + 1 - shim.dli_fname) : 0, shim.dli_fname, name);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

/* Returns DUMP_RUNNING, or why the process is not counted. */
static enum dump_state start_backend(const char *name)
{
    if (program_is_excluded())
        return DUMP_EXCLUDED;
    if (!name)
        return DUMP_UNKNOWN_MPI;

    void *object = load_backend(name);
    if (!object)
        return DUMP_NO_BACK_END;

    const struct backend_interface *offered = dlsym(object, BACKEND_SYMBOL);
    if (!offered || offered->version != BACKEND_VERSION || offered->size != sizeof backend ||
        strcmp(offered->calls, backend_calls) != 0)
        return DUMP_OTHER_RELEASE;
    return offered->start(&backend) == 0 ? DUMP_RUNNING : DUMP_UNKNOWN_MPI;
}

static bool start_counting(void)
{
    static char library[DUMP_NAME_BYTES];
    struct mapping excuse;

    backend.library = library;
    backend.find = lookup_next;
    const enum dump_state state = start_backend(identify_library(library, sizeof library));
    if (state != DUMP_RUNNING)
        dump_excuse(&excuse, state, library);
    return state == DUMP_RUNNING;
}

static void bind_all(void)
{
    bound = true;
    for (unsigned call = 0; call < CALL_COUNT; call++)
        for (unsigned entry = 0; entry < ENTRY_POINTS; entry++)
            backend.next[call][entry] =
                (function)lookup_next(slot_name(call * ENTRY_POINTS + entry));
    absent_hide_exports(backend.next);
    absent_clear_references();

    const bool started = selected_parts() && start_counting();
    __atomic_store_n(&counting, started, __ATOMIC_RELEASE);
    for (unsigned call = 0; call < CALL_COUNT; call++) {
        for (unsigned entry = 0; entry < ENTRY_POINTS; entry++) {
            function target = backend.next[call][entry];
            if (started && target && backend.next[call][ENTRY_PMPI])
                target = backend.wrappers[call][entry];
            __atomic_store_n(&shim_slots[call][entry], target, __ATOMIC_RELEASE);
        }
    }
}

__attribute__((constructor)) static void on_load(void)
{
    const int saved_errno = errno;

    pthread_mutex_lock(&binding);
    absent_clear_references();
    dlerror();
    pthread_mutex_unlock(&binding);
    errno = saved_errno;
}

function shim_bind(unsigned slot)
{
    const unsigned call = slot / ENTRY_POINTS, entry = slot % ENTRY_POINTS;
    const int saved_errno = errno;

    pthread_mutex_lock(&binding);
    /* A serial stand-in for MPI has no profiling names. */
    if (!bound && (lookup_anywhere("PMPI_Init") || lookup_anywhere(slot_name(slot))))
        bind_all();
    function target = shim_slots[call][entry];
    if (!target) {
        target = (function)lookup_anywhere(slot_name(slot));
        __atomic_store_n(&shim_slots[call][entry], target, __ATOMIC_RELEASE);
    }
    dlerror(); /* the program must not find our failed look-ups there */
    pthread_mutex_unlock(&binding);
    errno = saved_errno;
    return target ? target : (function)missing_function;
}

int mpiacct_probe_counters(const void *comm, struct mpiacct_counters *counters, size_t size)
{
    if (!__atomic_load_n(&counting, __ATOMIC_ACQUIRE) || size < sizeof *counters)
        return -1;
    return backend.read_counters(comm, counters);
}

void *mpiacct_probe_next(const char *symbol)
{
    return lookup_next(symbol);
}
