/* Fills the slots that the entry points jump through, when a process first calls MPI. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "include/mpiacct.h"
#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/shim/absent.h"
#include "probe/shim/entries.h"
#include "probe/shim/exports.h"
#include "probe/shim/identify.h"
#include "probe/shim/lookup.h"
#include "probe/shim/regions.h"
#include "probe/shim/stubs.h"
#include "probe/shim/unseen.h"

/* Both are used by entries.S. */
call_table shim_slots;
function shim_bind(unsigned slot, const void *caller);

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

/* Returns whether this installation has that back end. */
static bool find_backend(const char *name, char path[PATH_MAX])
{
    Dl_info shim;

    if (!dladdr(&backend, &shim))
        return false;
    const char *slash = strrchr(shim.dli_fname, '/');
    snprintf(path, PATH_MAX, "%.*slibmpiacct-%s.so", slash ? (int)(slash + 1 - shim.dli_fname) : 0,
             shim.dli_fname, name);
    return !slash || access(path, F_OK) == 0 || errno != ENOENT;
}

/* Returns DUMP_RUNNING, or why the process is not counted. */
static enum dump_state start_backend(const char *name)
{
    char path[PATH_MAX];

    if (program_is_excluded())
        return DUMP_EXCLUDED;
    if (!name)
        return DUMP_UNKNOWN_MPI;
    if (!find_backend(name, path))
        return DUMP_NO_BACK_END;

    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!object)
        return DUMP_BACK_END_FAILED;

    const struct backend_interface *offered = lookup_in(object, BACKEND_SYMBOL);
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
    backend.on_init = regions_begin_early_ones;
    const enum dump_state state = start_backend(identify_library(library, sizeof library));
    /* The loader's message starts with a path, which could crowd out the cause. */
    const char *failure = state == DUMP_BACK_END_FAILED ? dlerror() : NULL;
    if (failure)
        snprintf(library, sizeof library, "%s", basename(failure));
    if (state != DUMP_RUNNING)
        dump_excuse(&excuse, state, library);
    return state == DUMP_RUNNING;
}

static bool starts_mpi(unsigned call)
{
    return call == CALL_MPI_Init || call == CALL_MPI_Init_thread || call == CALL_MPI_Session_init;
}

static function target_of(unsigned call, unsigned entry)
{
    const function next = backend.next[call][entry];

    return counting && next && backend.next[call][ENTRY_PMPI] ? backend.wrappers[call][entry]
                                                              : next;
}

static void bind_all(void)
{
    bound = true;
    for (unsigned call = 0; call < CALL_COUNT; call++)
        for (unsigned entry = 0; entry < ENTRY_POINTS; entry++)
            backend.next[call][entry] =
                (function)lookup_next(slot_name(call * ENTRY_POINTS + entry));

    /* Stubs that come before the MPI get the program's MPI_Init, so that MPI never starts. */
    const bool started = selected_parts() && !is_stub(lookup_next("MPI_Init")) && start_counting();
    __atomic_store_n(&counting, started, __ATOMIC_RELEASE);
    if (started)
        regions_connect(&backend);
    exports_withdraw(backend.next);
    absent_settle(backend.next);

    /* The calls that start MPI keep coming to shim_bind, which notes them. */
    for (unsigned call = 0; call < CALL_COUNT; call++)
        for (unsigned entry = 0; entry < ENTRY_POINTS && !starts_mpi(call); entry++)
            __atomic_store_n(&shim_slots[call][entry], target_of(call, entry), __ATOMIC_RELEASE);
}

static function choose_target(unsigned slot, const void *caller)
{
    const unsigned call = slot / ENTRY_POINTS, entry = slot % ENTRY_POINTS;
    const char *name = slot_name(slot);
    const function global = (function)lookup_global(name);
    const function own = global ? global : (function)lookup_local(caller, name);

    if (!is_in_shim(own) && is_stub(own)) {
        /* Stubs that only this caller sees must not get the calls of others. */
        if (global)
            __atomic_store_n(&shim_slots[call][entry], global, __ATOMIC_RELEASE);
        else
            absent_correct_all();
        return own;
    }
    if (!bound) {
        lookup_prefer(caller);
        if (lookup_anywhere("PMPI_Init"))
            bind_all();
    }
    if (bound && starts_mpi(call))
        unseen_note_start(counting ? backend.next : NULL);
    if (backend.next[call][entry])
        return target_of(call, entry);

    /* The caller is unknown after a tail call. */
    absent_correct_all();
    return own ? own : (function)lookup_anywhere(name);
}

function shim_bind(unsigned slot, const void *caller)
{
    const int saved_errno = errno;

    pthread_mutex_lock(&binding);
    const function target = choose_target(slot, caller);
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
