#include "collector/dumps/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/files.h"

static int check(const struct stat *status, size_t max_bytes, struct error *err)
{
    if (S_ISLNK(status->st_mode) || (S_ISREG(status->st_mode) && status->st_nlink > 1))
        return fail(err, "it is a link");
    if (!S_ISREG(status->st_mode))
        return fail(err, "it is not a regular file");
    if ((uint64_t)status->st_size > max_bytes)
        return fail(err, "it is larger than %zu KiB", max_bytes >> 10);
    return 0;
}

/* Skips holes, so that a sparse file costs neither time nor memory. */
static int read_extents(int fd, char *copy, off_t size)
{
    for (off_t position = 0; position < size;) {
        off_t start = lseek(fd, position, SEEK_DATA);
        if (start < 0)
            return errno == ENXIO ? 0 : -1;
        if (start >= size)
            return 0;
        position = lseek(fd, start, SEEK_HOLE);
        if (position <= start || position > size)
            position = size;
        if (lseek(fd, start, SEEK_SET) < 0 ||
            read_fully(fd, copy + start, (size_t)(position - start)) < 0)
            return -1;
    }
    return 0;
}

static bool has_changed(int fd, const struct stat *before, enum dumps_moment moment)
{
    struct stat after;

    if (fstat(fd, &after) < 0 || after.st_size < before->st_size)
        return true;
    return moment == DUMPS_FINAL &&
           (after.st_size != before->st_size || after.st_mtim.tv_sec != before->st_mtim.tv_sec ||
            after.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

static int copy_open_file(int fd, size_t max_bytes, enum dumps_moment moment, char **copy,
                          size_t *size, struct error *err)
{
    struct stat status;

    if (fstat(fd, &status) < 0)
        return fail_errno(err, "cannot read it");
    if (check(&status, max_bytes, err) < 0)
        return -1;
    *size = (size_t)status.st_size;
    *copy = calloc(*size + 1, 1);
    if (!*copy || read_extents(fd, *copy, status.st_size) < 0)
        return fail_errno(err, "cannot read it");
    return has_changed(fd, &status, moment) ? fail(err, "it changed while it was read") : 0;
}

/* Opening a FIFO or a device has effects, so check before as well as after. */
static int open_checked(int directory, const char *name, size_t max_bytes, struct error *err)
{
    struct stat status;

    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
        check(&status, max_bytes, err) < 0)
        return -1;
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    return fd < 0 ? fail_errno(err, "cannot open it") : fd;
}

char *dump_copy(int directory, const char *name, size_t max_bytes, enum dumps_moment moment,
                size_t *size, struct error *err)
{
    int fd = open_checked(directory, name, max_bytes, err);
    char *copy = NULL;

    if (fd < 0)
        return NULL;
    int result = copy_open_file(fd, max_bytes, moment, &copy, size, err);
    close(fd);
    if (result == 0)
        return copy;
    free(copy);
    return NULL;
}

bool dump_peek(int directory, const char *name, void *start, size_t size)
{
    struct error ignored;
    int fd = open_checked(directory, name, SIZE_MAX, &ignored);

    if (fd < 0)
        return false;
    bool is_filled = pread(fd, start, size, 0) == (ssize_t)size;
    close(fd);
    return is_filled;
}
