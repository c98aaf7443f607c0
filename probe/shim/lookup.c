#include "probe/shim/lookup.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "probe/runtime/old_glibc.h"
#include "probe/shim/entries.h"
#include "probe/shim/objects.h"

#pragma weak dlvsym

static void *provider;

struct local_search {
    const void *caller;
    const char *symbol;
    void *found;
};

struct walk {
    size_t to_skip;
    char path[PATH_MAX];
};

static int take_path(struct dl_phdr_info *object, size_t size, void *context)
{
    struct walk *walk = context;

    (void)size;
    if (walk->to_skip-- > 0)
        return 0;
    snprintf(walk->path, sizeof walk->path, "%s", object->dlpi_name);
    return 1;
}

static void find_dlsym(const struct objects *objects, void *found)
{
    for (struct object *object = objects->end - 1; object > objects_at(objects, shim_entries);
         object--)
        if (object_symbol(object, "dlsym"))
            *(void **)found = object_find(object, "dlsym");
}

/* A sanitizer that is starting needs dlsym before most of libc works. musl has no dlvsym. */
static dlsym_function *libc_dlsym(void)
{
    static void *known;
    void *found = __atomic_load_n(&known, __ATOMIC_RELAXED);

    if (found)
        return found;
    if (dlvsym)
        found = dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    else
        objects_inspect(find_dlsym, &found);
    __atomic_store_n(&known, found, __ATOMIC_RELAXED);
    return found;
}

/* Not a tail call, since RTLD_NEXT goes by the return address, which must be in the shim. */
void *lookup_in(void *handle, const char *symbol)
{
    void *volatile address = libc_dlsym()(handle, symbol);

    return address;
}

bool is_in_shim(const void *address)
{
    /* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker defines them, around the code */
    extern const char __ehdr_start[] __attribute__((visibility("hidden"))),
        __etext[] __attribute__((visibility("hidden")));

    return (uintptr_t)address >= (uintptr_t)__ehdr_start && (uintptr_t)address < (uintptr_t)__etext;
}

void *lookup_global(const char *symbol)
{
    return lookup_in(RTLD_NEXT, symbol);
}

void *lookup_next(const char *symbol)
{
    void *address = lookup_global(symbol);
    void *library = __atomic_load_n(&provider, __ATOMIC_ACQUIRE);

    return address || !library ? address : lookup_in(library, symbol);
}

/* Keeps the library loaded if it has the symbol, and makes it the provider if it is the first MPI.
 */
static void *lookup_from(const char *path, const char *symbol)
{
    void *library = *path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL, *none = NULL;
    if (!library)
        return NULL;

    void *address = lookup_in(library, symbol);
    if (!address || is_in_shim(address)) {
        dlclose(library);
        return NULL;
    }
    if (strcmp(symbol, "PMPI_Init") == 0)
        __atomic_compare_exchange_n(&provider, &none, library, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    return address;
}

void *lookup_anywhere(const char *symbol)
{
    void *address = lookup_next(symbol);

    /* One object for each walk, since dlopen inside dl_iterate_phdr can deadlock. */
    for (size_t index = 0; !address; index++) {
        struct walk walk = { .to_skip = index };
        if (!dl_iterate_phdr(take_path, &walk))
            break;
        address = lookup_from(walk.path, symbol);
    }
    return address;
}

void lookup_prefer(const void *address)
{
    Dl_info object;

    if (!lookup_next("PMPI_Init") && dladdr(address, &object))
        lookup_from(object.dli_fname, "PMPI_Init");
}

static void resolve(const struct objects *objects, void *context)
{
    struct local_search *search = context;
    struct object *caller = objects_at(objects, search->caller);
    const struct object *definer = caller ? objects_resolve(objects, caller, search->symbol) : NULL;

    search->found = definer ? object_find(definer, search->symbol) : NULL;
}

void *lookup_local(const void *caller, const char *symbol)
{
    struct local_search search = { caller, symbol, NULL };

    objects_inspect(resolve, &search);
    return search.found;
}
