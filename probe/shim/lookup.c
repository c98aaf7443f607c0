#include "probe/shim/lookup.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>

static void *provider;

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

static bool is_in_shim(const void *address)
{
    Dl_info found, own;

    return dladdr(address, &found) && dladdr(&provider, &own) && found.dli_fbase == own.dli_fbase;
}

void *lookup_next(const char *symbol)
{
    void *address = dlsym(RTLD_NEXT, symbol);

    return address || !provider ? address : dlsym(provider, symbol);
}

void *lookup_anywhere(const char *symbol)
{
    void *address = lookup_next(symbol);

    /* One object for each walk, since dlopen inside dl_iterate_phdr can deadlock. */
    for (size_t index = 0; !address; index++) {
        struct walk walk = { .to_skip = index };
        if (!dl_iterate_phdr(take_path, &walk))
            break;
        void *object = *walk.path ? dlopen(walk.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (!object)
            continue;
        address = dlsym(object, symbol);
        if (!address || is_in_shim(address)) {
            address = NULL;
            dlclose(object);
        } else if (!provider) {
            provider = object;
        }
    }
    return address;
}
