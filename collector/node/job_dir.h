/* The collector's side of a job's directory (see common/run_dir.h). */
#pragma once

#include <stdbool.h>

#include "common/arena.h"
#include "common/error.h"
#include "common/run_dir.h"
#include "common/user.h"

struct job_dir {
    int fd;
    uint64_t ended_ns; /* when its epilog ran, or 0 */
    bool is_overdue;   /* that epilog's deadline has passed: stop postponing */
    struct arena arena;
    LIST(const char *) steps; /* the names of the dump directories, as of opening */
};

/* Fails with errno. job_dir_close is needed only after success. */
int job_dir_open(struct job_dir *job, const char *path);
void job_dir_close(struct job_dir *job);

/* Reads the note called name followed by suffix. Fails with errno ENOENT if there is none. */
int job_dir_read_note(const struct job_dir *job, const char *name, const char *suffix,
                      struct step_note *note, struct error *err);

/* Locks key against other collectors until the returned descriptor is closed. -1 on timeout. */
int job_dir_lock(const struct job_dir *job, const char *key, int wait_ms, struct error *err);

/* None, if the plugin noted none. The caller frees the ids. */
struct groups job_dir_read_groups(const struct job_dir *job, uid_t uid);
