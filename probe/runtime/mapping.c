#include "probe/runtime/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "common/launch.h"

bool file_size_is_allowed(size_t size)
{
    struct rlimit limit;

    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

/* A page that a full file system cannot supply is a SIGBUS. */
static bool reserve(int fd, size_t from, size_t to)
{
    if (!file_size_is_allowed(to))
        return false;

    int cause;
    do
        cause = posix_fallocate(fd, (off_t)from, (off_t)(to - from));
    while (cause == EINTR);
    return cause == 0;
}

static bool choose_path(struct mapping *mapping, const char *suffix)
{
    const char *directory = launch_dump_dir();
    if (!directory)
        return false;

    /* Process ids alone repeat, in containers and in long steps. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const int length = snprintf(mapping->path, sizeof mapping->path, "%s/%d-%lld%09ld%s", directory,
                                getpid(), (long long)now.tv_sec, now.tv_nsec, suffix);
    return length > 0 && (size_t)length < sizeof mapping->path;
}

/*
 * What lies past the file's end stays inaccessible. A tool that scans all readable memory, as
 * valgrind does for leaks, would otherwise take a SIGBUS for every word of it.
 */
static bool open_up(void *base, size_t size)
{
    return mprotect(base, size, PROT_READ | PROT_WRITE) == 0;
}

static void *map_new_file(const char *path, size_t size, size_t capacity)
{
    const int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return NULL;

    void *base = MAP_FAILED;
    if (reserve(fd, 0, size))
        base = mmap(NULL, capacity, PROT_NONE, MAP_SHARED, fd, 0);
    close(fd);
    if (base != MAP_FAILED && open_up(base, size))
        return base;
    if (base != MAP_FAILED)
        munmap(base, capacity);
    unlink(path);
    return NULL;
}

static bool create(struct mapping *mapping, const char *suffix, const void *header,
                   size_t header_size)
{
    char draft[sizeof mapping->path + sizeof ".new"];
    if (!choose_path(mapping, suffix))
        return false;
    snprintf(draft, sizeof draft, "%s.new", mapping->path);

    void *base = map_new_file(draft, mapping->size, mapping->capacity);
    if (!base)
        return false;
    memcpy(base, header, header_size);
    if (rename(draft, mapping->path) != 0) {
        munmap(base, mapping->capacity);
        unlink(draft);
        return false;
    }
    mapping->base = base;
    return true;
}

bool mapping_create(struct mapping *mapping, const char *suffix, const void *header,
                    size_t header_size, size_t size, size_t capacity)
{
    const int saved_errno = errno;
    mapping->base = NULL;
    mapping->size = size;
    mapping->capacity = capacity;
    const bool created = create(mapping, suffix, header, header_size);
    errno = saved_errno;
    return created;
}

bool mapping_grow(struct mapping *mapping, size_t size)
{
    if (size <= mapping->size)
        return true;
    if (size > mapping->capacity)
        return false;

    const int saved_errno = errno;
    const int fd = open(mapping->path, O_RDWR | O_NOFOLLOW | O_CLOEXEC);
    const bool grown = fd >= 0 && reserve(fd, mapping->size, size) && open_up(mapping->base, size);
    if (fd >= 0)
        close(fd);
    if (grown)
        mapping->size = size;
    errno = saved_errno;
    return grown;
}

void mapping_detach(struct mapping *mapping)
{
    if (!mapping->base)
        return;

    const int saved_errno = errno;
    (void)mmap(mapping->base, mapping->capacity, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    mapping->size = mapping->capacity;
    errno = saved_errno;
}
