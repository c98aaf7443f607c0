#include "common/files.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/paths.h"

enum { PARENT_MODE = 0755, MAX_TREE_DEPTH = 64, FIRST_READ_BYTES = 64 * 1024 };

static int make_directory(const char *path, mode_t mode)
{
    if (mkdir(path, mode) == 0)
        return chmod(path, mode);
    return errno == EEXIST ? 0 : -1;
}

int make_directories(const char *path, mode_t mode, struct error *err)
{
    char parent[PATH_MAX];

    if (path_format(parent, err, "%s", path) < 0)
        return -1;
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')) && slash[1];) {
        *slash = '\0';
        if (make_directory(parent, PARENT_MODE) < 0)
            return fail_errno(err, "cannot create %s", parent);
        *slash = '/';
    }
    return make_directory(path, mode) < 0 ? fail_errno(err, "cannot create %s", path) : 0;
}

static bool has_trusted_owner(const struct stat *status)
{
    return status->st_uid == 0 || status->st_uid == geteuid();
}

int open_own_directory(const char *path, mode_t mode, struct error *err)
{
    struct stat link, status;

    if (lstat(path, &link) < 0 && make_directories(path, mode, err) < 0)
        return -1;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(err, "cannot open %s", path);
    if (lstat(path, &link) == 0 && has_trusted_owner(&link) && fstat(fd, &status) == 0 &&
        has_trusted_owner(&status) &&
        (!(status.st_mode & (S_IWGRP | S_IWOTH)) || (status.st_mode & S_ISVTX)))
        return fd;
    close(fd);
    return fail(err, "other users can change %s; give it to user %u with mode %o", path, geteuid(),
                mode);
}

bool is_own(int directory, const char *name)
{
    struct stat status;

    return fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           status.st_uid == geteuid();
}

DIR *list_directory(int directory)
{
    return list_directory_at(directory, ".");
}

DIR *list_directory_at(int directory, const char *path)
{
    int fd = openat(directory, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);

    if (fd >= 0 && !listing)
        close(fd);
    return listing;
}

const char *next_name(DIR *listing)
{
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

struct removal {
    dev_t device;
    int top;        /* the tree's own directory, open */
    size_t hoisted; /* how many directories were too deep, and have been moved there */
};

static int remove_below(struct removal *removal, int parent, const char *name, int depth);

static void remove_entries(struct removal *removal, int directory, int depth)
{
    DIR *listing = list_directory(directory);

    for (const char *name; (name = next_name(listing));)
        remove_below(removal, directory, name, depth + 1);
    if (listing)
        closedir(listing);
}

/*
 * Moves a directory that lies too deep up to the top of the tree, to be removed later. That bounds
 * the number of open directories.
 */
static int hoist(struct removal *removal, int parent, const char *name)
{
    char unique[NAME_MAX + 1];

    snprintf(unique, sizeof unique, "deep-%" PRIu64, clock_wall_ns() + removal->hoisted);
    if (renameat(parent, name, removal->top, unique) < 0)
        return -1;
    removal->hoisted++;
    return 0;
}

static void empty_top(struct removal *removal, int top)
{
    size_t before;

    removal->top = top;
    do {
        before = removal->hoisted;
        remove_entries(removal, top, 0);
    } while (removal->hoisted > before);
}

/* Works through descriptors only, so that the owner cannot swap a directory for a link. */
static int remove_below(struct removal *removal, int parent, const char *name, int depth)
{
    struct stat status;

    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT)
        return 0;
    if (depth == MAX_TREE_DEPTH)
        return hoist(removal, parent, name);

    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return -1;
    if (fstat(fd, &status) == 0 && status.st_dev == removal->device) {
        if (depth == 0)
            empty_top(removal, fd);
        else
            remove_entries(removal, fd, depth);
    }
    close(fd);
    return unlinkat(parent, name, AT_REMOVEDIR);
}

int remove_tree(int parent, const char *name)
{
    struct stat status;

    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) < 0)
        return errno == ENOENT ? 0 : -1;
    return remove_below(&(struct removal){ .device = status.st_dev }, parent, name, 0);
}

bool has_suffix(const char *name, const char *suffix)
{
    size_t length = strlen(name), tail = strlen(suffix);

    return length >= tail && strcmp(name + length - tail, suffix) == 0;
}

void close_other_descriptors(int kept, int also_kept)
{
    DIR *listing = opendir("/proc/self/fd");

    if (!listing)
        return;
    for (const char *name; (name = next_name(listing));) {
        int fd = (int)strtol(name, NULL, 10);
        if (fd > STDERR_FILENO && fd != kept && fd != also_kept && fd != dirfd(listing))
            close(fd);
    }
    closedir(listing);
}

int write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));
        if (written < 0)
            return -1;
        done += (size_t)written;
    }
    return 0;
}

ssize_t read_fully(int fd, void *data, size_t size)
{
    size_t done = 0;

    while (done < size) {
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, (char *)data + done, size - done));
        if (got < 0)
            return -1;
        if (got == 0)
            break;
        done += (size_t)got;
    }
    return (ssize_t)done;
}

char *read_to_end(int fd, size_t max_size, size_t *size)
{
    char *data = NULL;

    *size = 0;
    for (size_t room = FIRST_READ_BYTES;; room *= 2) {
        if (room > max_size)
            room = max_size + 1;
        char *larger = realloc(data, room);
        if (!larger)
            break;
        data = larger;

        ssize_t got = read_fully(fd, data + *size, room - *size);
        if (got < 0)
            break;
        *size += (size_t)got;
        if (*size < room) {
            data[*size] = '\0';
            return data;
        }
        if (*size > max_size) {
            errno = EFBIG;
            break;
        }
    }
    free(data);
    return NULL;
}

static void close_keeping_errno(int fd)
{
    int cause = errno;

    close(fd);
    errno = cause;
}

char *read_file_at(int directory, const char *name, size_t max_size, size_t *size)
{
    int fd = openat(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

    if (fd < 0)
        return NULL;
    char *data = read_to_end(fd, max_size, size);
    close_keeping_errno(fd);
    return data;
}

int read_record_at(int directory, const char *name, void *record, size_t size)
{
    size_t found;
    char *data = read_file_at(directory, name, size, &found);

    if (!data)
        return -1;
    memcpy(record, data, found);
    free(data);
    errno = found == size ? 0 : EBADMSG;
    return found == size ? 0 : -1;
}

int replace_file_at(int directory, const char *name, const void *data, size_t size, gid_t group)
{
    char draft[PATH_MAX];

    snprintf(draft, sizeof draft, "%s.%d", name, getpid());
    unlinkat(directory, draft, 0);
    int fd = openat(directory, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return -1;

    bool written =
        (group == (gid_t)-1 || (fchown(fd, (uid_t)-1, group) == 0 && fchmod(fd, 0640) == 0)) &&
        write_all(fd, data, size) == 0 && renameat(directory, draft, directory, name) == 0;
    int cause = errno;
    if (!written)
        unlinkat(directory, draft, 0);
    close(fd);
    errno = cause;
    return written ? 0 : -1;
}
