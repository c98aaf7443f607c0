#include "plugin/roster.h"

#include <fcntl.h>
#include <slurm/slurm.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/parts.h"
#include "common/paths.h"
#include "common/quantity.h"
#include "plugin/directories.h"
#include "plugin/guard.h"
#include "plugin/policy.h"

enum { ROSTER_MODE = 0600, MAX_COMMAND_LINE = 1 << 20 };

static int file_path(char path[PATH_MAX], const struct config *config, uint32_t job_id,
                     const char *name)
{
    char job_dir[PATH_MAX];
    struct error ignored;

    if (job_dir_path(job_dir, config, job_id, &ignored) < 0)
        return -1;
    return path_format(path, &ignored, "%s/%s", job_dir, name);
}

static void create(const struct config *config, const struct job *job)
{
    const struct step_note *note = &job->note;
    char path[PATH_MAX];
    struct error ignored;

    if (policy_excludes_job(config, job) ||
        job_dir_create(path, config, note->job_id, &ignored) < 0 ||
        file_path(path, config, note->job_id, ROSTER_FILE) < 0)
        return;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, ROSTER_MODE);
    if (fd >= 0) {
        if (fchown(fd, note->uid, note->gid) < 0)
            unlink(path);
        close(fd);
    }
    if (job_is_script(job) && file_path(path, config, note->job_id, SCRIPT_FILE) == 0)
        replace_file_at(AT_FDCWD, path, note, sizeof *note, (gid_t)-1);
}

static int write_mark(const struct config *config, const struct step_note *note, char mark)
{
    char path[PATH_MAX];

    if (note->step_id >= ROSTER_MAX_STEPS || file_path(path, config, note->job_id, ROSTER_FILE) < 0)
        return -1;
    int fd = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return -1;
    ssize_t written = pwrite(fd, &mark, 1, note->step_id);
    close(fd);
    return written == 1 ? 0 : -1;
}

/*
 * A run has one batch script. If the directory already has one, it is of a run whose epilog this
 * node missed in a crash, and the requeued job must not inherit that run's facts.
 */
static void end_crashed_run(const struct config *config, uint32_t job_id)
{
    char path[PATH_MAX], key[KEY_NAME_SIZE];
    struct error ignored;

    if (file_path(path, config, job_id, SCRIPT_FILE) == 0 && is_own(AT_FDCWD, path) &&
        !job_dir_has_exclusion(config, job_id, key))
        job_dir_end(path, config, job_id, &ignored);
}

void roster_enter_step(const struct config *config, const struct job *job, enum roster_mark mark)
{
    if (job->note.step_id == SLURM_BATCH_SCRIPT)
        end_crashed_run(config, job->note.job_id);
    if (job->node_index == 0)
        create(config, job);
    write_mark(config, &job->note, (char)mark);
}

/* SPANK does not tell srun's other options. Slurm takes --jobid cut short as far as --jobi. */
static bool may_name_a_job(void)
{
    static const char option[] = "\0--jobi";
    size_t size;
    char *line = read_file_at(AT_FDCWD, "/proc/self/cmdline", MAX_COMMAND_LINE, &size);
    bool found = !line || memmem(line, size, option, sizeof option - 1);

    free(line);
    return found;
}

void roster_begin_launch(void)
{
    bool is_own = !getenv("SLURM_JOB_ID") && !getenv("SLURM_JOBID") && !may_name_a_job();

    environment_set(&own_environment, ENV_OWN_JOB, is_own ? "1" : NULL);
}

struct launch {
    const char *config_path;
    const unsigned *asked;
    struct job job;
};

static int mark_launch(void *state, struct error *err)
{
    const struct launch *launch = state;
    struct config config;
    char key[KEY_NAME_SIZE];

    if (config_load_ignoring_environment(&config, launch->config_path, err) < 0)
        return -1;
    if (policy_parts(&config, launch->asked) == MONITOR_OFF)
        return write_mark(&config, &launch->job.note, ROSTER_UNMONITORED);
    return write_mark(&config, &launch->job.note,
                      policy_excludes(&config, &launch->job, key) ? ROSTER_EXCLUDED
                                                                  : ROSTER_MONITORED);
}

void roster_note_launch(spank_t spank, const char *config_path, const unsigned *asked)
{
    struct launch launch = { config_path, asked, .job.note.uid = getuid() };
    const char *job = getenv("SLURM_JOB_ID");
    struct error ignored;
    uint64_t job_id;
    int argc;

    /* Outside a step, srun is on no node that has a roster. */
    if (!getenv("SLURMD_NODENAME") || !job || !parse_count(job, &job_id) ||
        spank_get_item(spank, S_JOB_STEPID, &launch.job.note.step_id) != ESPANK_SUCCESS ||
        spank_get_item(spank, S_JOB_ARGV, &argc, &launch.job.argv) != ESPANK_SUCCESS || argc < 1)
        return;
    launch.job.note.job_id = (uint32_t)job_id;
    guard_run(mark_launch, &launch, sizeof launch, &ignored);
}

static bool holds_only_roster(int directory)
{
    DIR *listing = list_directory(directory);
    const char *name = NULL;

    if (!listing)
        return false;
    do
        name = next_name(listing);
    while (name && (strcmp(name, ROSTER_FILE) == 0 || strcmp(name, SCRIPT_FILE) == 0));
    closedir(listing);
    return !name;
}

bool roster_discard_idle(const char *ended_dir)
{
    int directory = open(ended_dir, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    if (directory < 0)
        return false;
    char *marks = roster_read(directory);
    bool is_idle = marks && !roster_has_monitored(marks) && holds_only_roster(directory);
    free(marks);
    close(directory);
    return is_idle && remove_tree(AT_FDCWD, ended_dir) == 0;
}
