#include "probe/usage/proc.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

bool proc_each(const char *path, proc_visitor *visit, void *context)
{
    static _Alignas(struct dirent64) char entries[4096];
    const int directory =
        (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC, 0);
    long size;

    if (directory < 0)
        return false;
    while ((size = syscall(SYS_getdents64, directory, entries, sizeof entries)) > 0) {
        for (long offset = 0; offset < size;) {
            const struct dirent64 *entry = (const void *)(entries + offset);
            if (*entry->d_name != '.')
                visit(context, directory, entry->d_name);
            offset += entry->d_reclen;
        }
    }
    syscall(SYS_close, directory);
    return size == 0;
}

bool proc_read(int directory, const char *entry, const char *name, char *text, size_t size)
{
    char path[64];

    snprintf(path, sizeof path, "%.20s/%.40s", entry, name);
    const int fd = (int)syscall(SYS_openat, directory, path, O_RDONLY | O_CLOEXEC, 0);
    if (fd < 0)
        return false;

    const long length = syscall(SYS_read, fd, text, size - 1);
    syscall(SYS_close, fd);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}
