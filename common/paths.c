#include "common/paths.h"

#include <dlfcn.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char private_folder[] = "/lib/mpiacct";

int path_format(char path[PATH_MAX], struct error *err, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= PATH_MAX)
        return fail(err, "the path %.80s... is too long", path);
    return 0;
}

/* The plugin is a library inside Slurm's programs, so the executable says nothing about it. */
static const char *own_file(void)
{
    Dl_info info;
    struct link_map *map;

    if (dladdr1(private_folder, &info, (void **)&map, RTLD_DL_LINKMAP) && map->l_name[0])
        return map->l_name;
    return "/proc/self/exe";
}

static void drop_last_part(char *path)
{
    char *slash = strrchr(path, '/');

    if (slash)
        *slash = '\0';
}

static int find_prefix(char prefix[PATH_MAX], struct error *err)
{
    if (!realpath(own_file(), prefix))
        return fail_errno(err, "cannot find the installation from %s", own_file());
    drop_last_part(prefix);

    size_t length = strlen(prefix), tail = strlen(private_folder);
    if (length >= tail && strcmp(prefix + length - tail, private_folder) == 0)
        drop_last_part(prefix);
    drop_last_part(prefix);
    return 0;
}

int path_installed(char path[PATH_MAX], const char *below_prefix, struct error *err)
{
    char prefix[PATH_MAX];

    if (find_prefix(prefix, err) < 0)
        return -1;
    return path_format(path, err, "%s/%s", prefix, below_prefix);
}

int path_installed_config(char path[PATH_MAX], struct error *err)
{
    char prefix[PATH_MAX];

    if (find_prefix(prefix, err) < 0)
        return -1;
    return path_format(path, err, "%s/etc/mpiacct.conf", strcmp(prefix, "/usr") ? prefix : "");
}
