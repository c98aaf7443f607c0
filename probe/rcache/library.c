#include "probe/rcache/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBUCS "libucs.so.0"
#define LIBUCP "libucp.so.0"

struct library_caller library_callers[LIBRARY_MAX_CALLERS];
static atomic_int callers_taken;

struct library_entry {
    struct library library;
    struct ucx_version version;
    atomic_int progress; /* enum progress */
    struct library_entry *next;
};

enum progress { VERSION_UNSET, VERSION_BEING_SET, VERSION_SET };

/* Lock-free, because we can be called while the dynamic linker holds its own lock. */
static _Atomic(struct library_entry *) libraries;

/* A reference to the module that holds this address, or NULL. */
static void *open_module(const void *address)
{
    Dl_info module;

    if (!address || !dladdr(address, &module))
        return NULL;
    return dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

static bool is_ours(const void *address)
{
    Dl_info ours, theirs;

    return dladdr(library_callers, &ours) && dladdr(address, &theirs) &&
           ours.dli_fbase == theirs.dli_fbase;
}

/* Looks the name up in the module and its dependencies, and closes the handle. */
static void *take_symbol(void *handle, const char *name)
{
    if (!handle)
        return NULL;

    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol && !is_ours(symbol) ? symbol : NULL;
}

/*
 * Searches in the dynamic linker's order: the global scope, then the caller's. After a tail call
 * the caller is unknown, so the library is also tried by its soname.
 */
static void *find_symbol(const void *caller, const char *name, const char *soname)
{
    void *symbol = dlsym(RTLD_NEXT, name);

    if (!symbol)
        symbol = take_symbol(open_module(caller), name);
    if (!symbol)
        symbol = take_symbol(dlopen(soname, RTLD_LAZY | RTLD_NOLOAD), name);
    return symbol;
}

static struct library *find_library(const void *caller)
{
    ucx_create *create = find_symbol(caller, "ucs_rcache_create", LIBUCS);
    struct library_entry *first = libraries;

    if (!create)
        return NULL;
    for (struct library_entry *entry = first; entry; entry = entry->next)
        if (entry->library.create == create)
            return &entry->library;

    struct library_entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return NULL;
    entry->library.create = create;
    entry->library.get = find_symbol(caller, "ucs_rcache_get", LIBUCS);
    entry->library.destroy = find_symbol(caller, "ucs_rcache_destroy", LIBUCS);
    entry->library.lookup = find_symbol(caller, "ucs_pgtable_lookup", LIBUCS);
    entry->library.handle = open_module(create);
    entry->next = first;
    if (atomic_compare_exchange_strong(&libraries, &first, entry))
        return &entry->library;
    free(entry);
    return find_library(caller);
}

struct segment {
    word inside, start, size;
};

static int find_segment(struct dl_phdr_info *module, size_t size, void *context)
{
    struct segment *segment = context;

    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        word start = module->dlpi_addr + header->p_vaddr;

        if (header->p_type == PT_LOAD && segment->inside - start < header->p_memsz) {
            segment->start = start;
            segment->size = header->p_memsz;
            return 1;
        }
    }
    return 0;
}

static void remember_caller(const void *caller, struct library *library)
{
    struct segment segment = { .inside = (word)caller };

    if (callers_taken >= LIBRARY_MAX_CALLERS || !dl_iterate_phdr(find_segment, &segment))
        return;
    int index = callers_taken++;
    if (index >= LIBRARY_MAX_CALLERS)
        return;

    /* Pin the module, so that no other is later loaded at these addresses. */
    open_module(caller);
    library_callers[index].start = segment.start;
    library_callers[index].library = library;
    library_callers[index].size = segment.size;
}

struct library *library_resolve(const void *caller)
{
    int saved_errno = errno;
    struct library *library = find_library(caller);

    if (library)
        remember_caller(caller, library);
    dlerror();
    errno = saved_errno;
    return library;
}

static struct ucx_version version_from(ucx_get_version *get_version)
{
    struct ucx_version version = { 0 };

    if (get_version)
        get_version(&version.major, &version.minor, &version.release);
    return version;
}

/* Returns libucp's version if it is linked to this libucs, and closes the handle. */
static struct ucx_version ask(void *libucp, const struct library *library)
{
    struct ucx_version version = { 0 };

    if (!libucp)
        return version;
    if (dlsym(libucp, "ucs_rcache_create") == library->create)
        version = version_from(dlsym(libucp, "ucp_get_version"));
    dlclose(libucp);
    return version;
}

static void *open_libucp_beside(const struct library *library)
{
    char path[PATH_MAX];
    Dl_info module;

    if (!dladdr(library->create, &module))
        return NULL;
    const char *slash = strrchr(module.dli_fname, '/');
    if (!slash || strcmp(slash + 1, LIBUCS) != 0)
        return NULL;
    snprintf(path, sizeof path, "%.*s/" LIBUCP, (int)(slash - module.dli_fname), module.dli_fname);
    return dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

/*
 * libucs has no version function, so ask libucp, which is loaded unless the program uses UCT alone.
 */
static struct ucx_version find_version(const struct library *library, const void *caller)
{
    void *get_version = find_symbol(caller, "ucp_get_version", LIBUCP);
    struct ucx_version version = ask(open_module(get_version), library);

    if (version.major == 0)
        version = ask(open_libucp_beside(library), library);
    dlerror();
    return version;
}

struct ucx_version library_identify(struct library *library, const void *caller)
{
    struct library_entry *entry = (struct library_entry *)library;
    int unset = VERSION_UNSET;

    if (entry->progress == VERSION_SET)
        return entry->version;

    struct ucx_version version = find_version(library, caller);
    if (version.major != 0)
        library->abi = abi_find(version.major, version.minor);
    if (atomic_compare_exchange_strong(&entry->progress, &unset, VERSION_BEING_SET)) {
        entry->version = version;
        entry->progress = VERSION_SET;
    }
    return version;
}

ucx_init *library_find_init(const void *caller, struct ucx_version *version)
{
    ucx_init *init = find_symbol(caller, "ucp_init_version", LIBUCP);

    *version = version_from(find_symbol(caller, "ucp_get_version", LIBUCP));
    dlerror();
    return init;
}
