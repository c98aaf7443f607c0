#include "collector/namer/module.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/bundle/sites.h"
#include "common/dump/sites.h"

#define DEBUG_FILES "/usr/lib/debug/.build-id"

static const char *build_of(struct arena *arena, Dwfl_Module *module, const struct stat *file)
{
    const unsigned char *id;
    GElf_Addr unused;
    const int size = dwfl_module_build_id(module, &id, &unused);
    const char *text = "";

    if (size <= 0)
        return arena_printf(
            arena, BUILD_OF_FILE "%" PRIx64,
            sites_file_stamp(file->st_size, file->st_mtim.tv_sec, file->st_mtim.tv_nsec));
    for (int i = 0; i < MIN(size, SITES_MAX_BUILD_ID); i++)
        text = arena_printf(arena, "%s%02x", text, id[i]);
    return text;
}

/*
 * For a file without debug data, elfutils loads libdebuginfod even if it has no server to ask. With
 * curl and TLS behind it, that takes most of the time that a step's end has for naming.
 */
__attribute__((visibility("default"))) void *dlopen(const char *file, int mode)
{
    (void)file;
    (void)mode;
    return NULL;
}

/*
 * Finds separate debug data, by build id or debug link, and checks that it belongs. Not the C
 * library's: every stack ends there, it makes no MPI call, and unpacking its data takes 50 ms.
 */
static int find_debug_data(Dwfl_Module *module, void **context, const char *name, Dwarf_Addr base,
                           const char *file, const char *link, GElf_Word checksum, char **found)
{
    const char *own_name = basename(name);

    if (strncmp(own_name, "libc.so", strlen("libc.so")) == 0 ||
        strncmp(own_name, "libc-2.", strlen("libc-2.")) == 0)
        return -1;
    return dwfl_standard_find_debuginfo(module, context, name, base, file, link, checksum, found);
}

static Dwfl_Module *open_if_same(struct arena *arena, const char *path, const char *build)
{
    static const Dwfl_Callbacks callbacks = { .find_debuginfo = find_debug_data };
    struct stat file;

    /* Opening a device or a FIFO has effects. */
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return NULL;
    const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;

    Dwfl *session = fstat(fd, &file) == 0 ? dwfl_begin(&callbacks) : NULL;
    Dwfl_Module *module = dwfl_report_elf(session, path, path, fd, 0, true);
    if (!module)
        close(fd);
    else if (dwfl_report_end(session, NULL, NULL) == 0 &&
             strcmp(build_of(arena, module, &file), build) == 0)
        return module;
    dwfl_end(session);
    return NULL;
}

Dwfl_Module *module_open(struct arena *arena, const struct wanted_file *wanted)
{
    if (*wanted->copy)
        return open_if_same(arena, wanted->copy, wanted->build);

    const char *const paths[] = {
        wanted->path,
        /* While the rank lives, these reach into its container, and a program since deleted. */
        arena_printf(arena, "/proc/%s/root%s", wanted->pid, wanted->path),
        arena_printf(arena, "/proc/%s/exe", wanted->pid),
        arena_printf(arena, DEBUG_FILES "/%.2s/%s.debug", wanted->build,
                     wanted->build + strnlen(wanted->build, 2)),
    };
    Dwfl_Module *module = NULL;

    for (size_t i = 0; i < LENGTH(paths) && !module; i++)
        module = open_if_same(arena, paths[i], wanted->build);
    return module;
}
