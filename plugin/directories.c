#include "plugin/directories.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/paths.h"

enum { DUMP_DIR_MODE = 0700 };

const char *own_node_name(void)
{
    const char *name = getenv("SLURMD_NODENAME");

    return name ? name : "unknown";
}

int job_dir_path(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                 struct error *err)
{
    return path_format(path, err, "%s/%u.%s", config->run_dir, job_id, own_node_name());
}

/* The job's group may read it, for --live. */
static int write_note(const char *path, const struct step_note *note, struct error *err)
{
    if (replace_file_at(AT_FDCWD, path, note, sizeof *note, note->gid) < 0)
        return fail_errno(err, "cannot write %s", path);
    return 0;
}

static int ensure_own_directory(const char *path, struct error *err)
{
    int fd = open_own_directory(path, RUN_DIR_MODE, err);

    return fd < 0 ? -1 : close(fd);
}

int job_dir_create(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                   struct error *err)
{
    if (ensure_own_directory(config->run_dir, err) < 0 ||
        job_dir_path(path, config, job_id, err) < 0)
        return -1;
    return ensure_own_directory(path, err);
}

int step_dir_update(const struct step_paths *paths, const struct step_note *note, struct error *err)
{
    char path[PATH_MAX];

    if (path_format(path, err, "%s" NOTE_SUFFIX, paths->dump_dir) < 0)
        return -1;
    return write_note(path, note, err);
}

int step_dir_create(struct step_paths *paths, const struct config *config,
                    const struct step_note *note, struct error *err)
{
    if (job_dir_create(paths->job_dir, config, note->job_id, err) < 0 ||
        path_format(paths->dump_dir, err, "%s/%u-%" PRIu64, paths->job_dir, note->step_id,
                    note->start_ns) < 0)
        return -1;
    if (mkdir(paths->dump_dir, DUMP_DIR_MODE) < 0 || chmod(paths->dump_dir, DUMP_DIR_MODE) < 0 ||
        chown(paths->dump_dir, note->uid, note->gid) < 0)
        return fail_errno(err, "cannot create %s", paths->dump_dir);
    return step_dir_update(paths, note, err);
}

int dump_dir_add_text(const char *dump_dir, const char *name, const char *text, struct error *err)
{
    char path[PATH_MAX];

    if (path_format(path, err, "%s/%s", dump_dir, name) < 0)
        return -1;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return -1;
    int result = write_all(fd, text, strlen(text));
    close(fd);
    return result;
}

static int exclusion_path(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                          struct error *err)
{
    char job_dir[PATH_MAX];

    if (job_dir_path(job_dir, config, job_id, err) < 0)
        return -1;
    return path_format(path, err, "%s/" EXCLUDED_FILE, job_dir);
}

int job_dir_set_exclusion(const struct config *config, uint32_t job_id, const char *key,
                          struct error *err)
{
    char job_dir[PATH_MAX], path[PATH_MAX], record[KEY_NAME_SIZE] = "";

    if (exclusion_path(path, config, job_id, err) < 0)
        return -1;
    if (!key) {
        /* An earlier run with this id may have had no epilog. */
        unlink(path);
        return 0;
    }
    if (job_dir_create(job_dir, config, job_id, err) < 0)
        return -1;
    snprintf(record, sizeof record, "%s", key);
    if (replace_file_at(AT_FDCWD, path, record, sizeof record, (gid_t)-1) < 0)
        return fail_errno(err, "cannot write %s", path);
    return 0;
}

bool job_dir_has_exclusion(const struct config *config, uint32_t job_id, char key[KEY_NAME_SIZE])
{
    char path[PATH_MAX];
    struct error ignored;

    return exclusion_path(path, config, job_id, &ignored) == 0 && is_own(AT_FDCWD, path) &&
           read_record_at(AT_FDCWD, path, key, KEY_NAME_SIZE) == 0;
}

int job_dir_appoint(const char *job_dir, const struct step_note *note, struct error *err)
{
    char path[PATH_MAX];

    if (path_format(path, err, "%s/" REPORTER_FILE, job_dir) < 0)
        return -1;
    return access(path, F_OK) == 0 ? 0 : write_note(path, note, err);
}

/* Renaming frees the directory's name at once for the next run of a requeued job. */
int job_dir_end(char ended[PATH_MAX], const struct config *config, uint32_t job_id,
                struct error *err)
{
    char running[PATH_MAX];

    if (job_dir_path(running, config, job_id, err) < 0 ||
        path_format(ended, err, ENDED_FORMAT, running, clock_wall_ns()) < 0)
        return -1;
    if (rename(running, ended) == 0)
        return 0;
    *ended = '\0';
    return errno == ENOENT ? 0 : fail_errno(err, "cannot rename %s", running);
}

bool has_entry(const char *directory, const char *name)
{
    char path[PATH_MAX];
    struct error ignored;

    return path_format(path, &ignored, "%s/%s", directory, name) == 0 && access(path, F_OK) == 0;
}
