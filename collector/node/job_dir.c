#include "collector/node/job_dir.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/hash.h"
#include "common/paths.h"

#define LOCK_FILE "lock"

enum { LOCK_NAP_US = 1000 };

static uint64_t time_in_name(const char *path)
{
    if (!has_suffix(path, ENDED_SUFFIX))
        return 0;
    const char *dot = memrchr(path, '.', strlen(path) - strlen(ENDED_SUFFIX));
    return dot ? strtoull(dot + 1, NULL, 10) : 0;
}

int job_dir_open(struct job_dir *job, const char *path)
{
    *job = (struct job_dir){ .ended_ns = time_in_name(path) };
    job->fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (job->fd < 0)
        return -1;

    DIR *listing = list_directory(job->fd);
    if (!listing) {
        close(job->fd);
        return -1;
    }
    for (const char *name; (name = next_name(listing));)
        if (has_suffix(name, NOTE_SUFFIX))
            *LIST_ADD(&job->arena, &job->steps) =
                arena_text(&job->arena, name, strlen(name) - strlen(NOTE_SUFFIX));
    closedir(listing);
    return 0;
}

void job_dir_close(struct job_dir *job)
{
    close(job->fd);
    arena_free(&job->arena);
}

int job_dir_read_note(const struct job_dir *job, const char *name, const char *suffix,
                      struct step_note *note, struct error *err)
{
    char file[PATH_MAX];

    if (path_format(file, err, "%s%s", name, suffix) < 0)
        return -1;
    *note = (struct step_note){ 0 };
    if (read_record_at(job->fd, file, note, sizeof *note) < 0 &&
        (errno != EBADMSG ||
         read_record_at(job->fd, file, note, offsetof(struct step_note, local)) < 0))
        return fail_errno(err, "cannot read %s", file);
    if (note->version == NOTE_VERSION)
        return 0;
    errno = EINVAL;
    return fail(err, "%s is in format %u, from another release of mpiacct", file, note->version);
}

struct groups job_dir_read_groups(const struct job_dir *job, uid_t uid)
{
    char name[NAME_MAX];
    size_t size;

    snprintf(name, sizeof name, GROUPS_FORMAT, uid);
    void *ids = read_file_at(job->fd, name, NGROUPS_MAX * sizeof(gid_t), &size);
    return (struct groups){ ids, ids ? size / sizeof(gid_t) : 0 };
}

/* Only root may open the lock file, because any user who can read a file can hold a lock on it. */
int job_dir_lock(const struct job_dir *job, const char *key, int wait_ms, struct error *err)
{
    struct flock byte = { .l_type = F_WRLCK,
                          .l_start = (off_t)(hash_add_text(0, key) >> 2),
                          .l_len = 1 };
    int64_t deadline = clock_ms() + wait_ms;
    int fd = openat(job->fd, LOCK_FILE, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);

    if (fd < 0)
        return fail_errno(err, "cannot lock the job's directory");
    while (fcntl(fd, F_OFD_SETLK, &byte) < 0) {
        if (clock_ms() >= deadline) {
            close(fd);
            return fail(err, "another collector is still at work on it");
        }
        usleep(LOCK_NAP_US);
    }
    return fd;
}
