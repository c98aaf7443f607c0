/*
 * The shim's dlsym. A program that looks for MPI or UCX must find ours only where it would have
 * found the real one, and one that takes MPI's functions from a dlopen handle must be counted.
 * Every other look-up jumps on to the C library's dlsym.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stddef.h>

#include "probe/shim/absent.h"
#include "probe/shim/entries.h"
#include "probe/shim/lookup.h"
#include "probe/shim/objects.h"
#include "probe/shim/process.h"

/* entries.S calls it with dlsym's arguments, and jumps to the function that it returns. */
dlsym_function *shim_choose_dlsym(unsigned unused, const void *caller, void *handle,
                                  const char *name);

struct order {
    const void *caller;
    bool is_before_shim;
};

/* The C library's, or that of another preloaded library. */
static dlsym_function *next_dlsym(void)
{
    static void *known;
    void *found = __atomic_load_n(&known, __ATOMIC_RELAXED);

    if (!found) {
        found = lookup_global("dlsym");
        __atomic_store_n(&known, found, __ATOMIC_RELAXED);
    }
    return found;
}

static bool may_be_exported(const char *name)
{
    return is_mpi_name(name) || (name[0] == 'u' && name[1] == 'c');
}

static void find_order(const struct objects *objects, void *context)
{
    struct order *order = context;
    const struct object *caller = objects_at(objects, order->caller);

    order->is_before_shim = caller && caller < objects_at(objects, shim_entries);
}

/* Whether a look-up among the global libraries would succeed only because of the shim. */
static bool finds_only_shim(const void *caller, void *handle, const char *name)
{
    struct order order = { caller, true };

    if (!is_in_shim(lookup_in(RTLD_DEFAULT, name)) || lookup_global(name))
        return false;
    if (handle == RTLD_NEXT)
        objects_inspect(find_order, &order);
    return order.is_before_shim;
}

/* The entry that leads to this definition, or else the definition itself. */
static void *with_probe(void *definition, const char *name)
{
    const unsigned slot = slot_named(name);
    if (slot == SLOT_COUNT || is_in_shim(definition))
        return definition;

    const int saved_errno = errno;
    lookup_prefer(definition);
    const bool is_counted = lookup_next("PMPI_Init") && lookup_next(name) == definition;
    dlerror();
    errno = saved_errno;
    return is_counted ? pointer_to((uintptr_t)shim_entries[slot]) : definition;
}

/* The global look-up fails, and so sets dlerror. */
static void *find_in_own_libraries(void *handle, const char *name)
{
    void *own = handle == RTLD_DEFAULT ? lookup_local(__builtin_return_address(0), name) : NULL;

    dlerror();
    return own ? with_probe(own, name) : lookup_global(name);
}

static void *find_by_handle(void *handle, const char *name)
{
    void *found = next_dlsym()(handle, name);

    if (!found)
        return NULL;
    /* The program's own handle stands for all global libraries. */
    if (is_in_shim(found) && handle == dlopen(NULL, RTLD_LAZY))
        return lookup_global(name) ? found : NULL;
    /* Asking the library itself for a PMPI_ name is how a benchmark gets past every profiler. */
    return name[0] == 'P' ? found : with_probe(found, name);
}

dlsym_function *shim_choose_dlsym(unsigned unused, const void *caller, void *handle,
                                  const char *name)
{
    (void)unused;
    if (handle == RTLD_DEFAULT || handle == RTLD_NEXT)
        return may_be_exported(name) && finds_only_shim(caller, handle, name)
                   ? find_in_own_libraries
                   : next_dlsym();

    /* A program asks this way for the entry point of a library that it has just loaded. */
    if (process_may_inspect()) {
        const int saved_errno = errno;
        absent_catch_up();
        errno = saved_errno;
    }
    return may_be_exported(name) ? find_by_handle : next_dlsym();
}
