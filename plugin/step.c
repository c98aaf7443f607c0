#include "plugin/step.h"

#include <fcntl.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/parts.h"
#include "common/paths.h"
#include "common/user_room.h"
#include "plugin/collector.h"
#include "plugin/directories.h"
#include "plugin/guard.h"
#include "plugin/option.h"
#include "plugin/policy.h"
#include "plugin/pyxis.h"
#include "plugin/roster.h"
#include "plugin/script_summary.h"
#include "plugin/task.h"
#include "plugin/tasks.h"
#include "plugin/topology.h"

enum treatment { LEFT_ALONE, MONITORED, SNAPSHOT };

static struct step {
    const char *config_path;
    struct environment environment;
    struct job job;
    bool has_option;
    unsigned asked;

    struct config config;
    bool is_excluded;
    struct step_paths paths;

    enum treatment treatment;
    struct error obstacle; /* why a step that was to be monitored is not */
    uint32_t tasks_ended;
} this_step;

static bool is_snapshot(const struct job *job)
{
    char collector[PATH_MAX];
    struct error ignored;

    return path_installed(collector, COLLECTOR_PATH, &ignored) == 0 &&
           strcmp(job->argv[0], collector) == 0;
}

static enum roster_mark mark_of(const struct step *step)
{
    if (step->job.note.parts == MONITOR_OFF)
        return ROSTER_UNMONITORED;
    if (step->is_excluded)
        return ROSTER_EXCLUDED;
    return environment_get(&step->environment, ENV_OWN_JOB) ? ROSTER_WHOLE_JOB : ROSTER_MONITORED;
}

static int decide(void *state, struct error *err)
{
    struct step *step = state;
    char key[KEY_NAME_SIZE];

    if (config_load_ignoring_environment(&step->config, step->config_path, err) < 0)
        return -1;
    if (is_snapshot(&step->job)) {
        step->treatment = SNAPSHOT;
        roster_enter_step(&step->config, &step->job, ROSTER_SNAPSHOT);
        return job_dir_path(step->paths.job_dir, &step->config, step->job.note.job_id, err);
    }
    step->job.note.parts = policy_parts(&step->config, step->has_option ? &step->asked : NULL);
    step->is_excluded =
        step->job.note.parts != MONITOR_OFF && policy_excludes(&step->config, &step->job, key);
    roster_enter_step(&step->config, &step->job, mark_of(step));
    return step->is_excluded ? fail(err, "the site's %s leaves it out", key) : 0;
}

/* Whether it inherits a dump directory of its own job, on any node. */
static bool has_monitored_parent(const struct step *step)
{
    const char *inherited = environment_get(&step->environment, ENV_DUMP_DIR);
    size_t up_to_node = strlen(step->paths.job_dir) - strlen(step->job.note.node);

    return inherited && strncmp(inherited, step->paths.job_dir, up_to_node) == 0;
}

/*
 * Only one node of a job asks slurmctld for its facts: the first node of a monitored step that was
 * not started from another. The environment tells that, and a user can forge it to hide the job. So
 * where the site forbids opting out, step 0 always reports.
 */
static bool is_reporter(const struct step *step)
{
    const struct job *job = &step->job;

    return job->node_index == 0 &&
           (job->note.step_id == SLURM_BATCH_SCRIPT || !has_monitored_parent(step) ||
            (job->note.step_id == 0 && !policy_allows_opt_out(&step->config)));
}

static void share_room(struct step *step)
{
    const struct job *job = &step->job;
    const uint64_t processes = MAX(sysconf(_SC_NPROCESSORS_ONLN), (long)job->local_tasks);
    const struct room_share share = user_room_share(&step->config, job->note.uid, processes);
    char path[PATH_MAX];
    struct error ignored;

    if (share.probe_memory == step->config.probe_memory)
        return;
    step->config.probe_memory = share.probe_memory;
    if (path_format(path, &ignored, "%s/" ROOM_SHARE_FILE, step->paths.dump_dir) == 0)
        replace_file_at(AT_FDCWD, path, &share, sizeof share, job->note.gid);
}

/* The user may read the program through one of them, and so must whoever names its call sites. */
static void note_groups(const struct job *job, const char *job_dir)
{
    char path[PATH_MAX];
    struct error ignored;

    if (path_format(path, &ignored, "%s/" GROUPS_FORMAT, job_dir, job->note.uid) == 0)
        replace_file_at(AT_FDCWD, path, job->groups, job->group_count * sizeof(gid_t), (gid_t)-1);
}

static int prepare(void *state, struct error *err)
{
    struct step *step = state;
    const char *job_dir = step->paths.job_dir;

    if (step_dir_create(&step->paths, &step->config, &step->job.note, err) < 0)
        return -1;
    share_room(step);
    note_groups(&step->job, job_dir);
    topology_note(&step->environment, job_dir, step->job.note.gid);
    if (is_reporter(step) && !has_entry(job_dir, FACTS_FILE) &&
        job_dir_appoint(job_dir, &step->job.note, err) == 0)
        collector_start(&step->config, "begin", job_dir);
    else if (has_entry(step->config.run_dir, BACKOFF_FILE))
        collector_start(&step->config, "retry", NULL);
    collector_start(&step->config, "watch", step->paths.dump_dir);
    return 0;
}

static int begin(struct step *step, spank_t spank, struct error *err)
{
    if (job_describe(&step->job, spank, err) < 0 || guard_run(decide, step, sizeof *step, err) < 0)
        return -1;
    if (step->job.note.parts == MONITOR_OFF)
        return 0;
    if (guard_run(prepare, step, sizeof *step, err) < 0)
        return -1;
    step->treatment = MONITORED;
    return 0;
}

void step_begin(spank_t spank, const char *config_path)
{
    struct step *step = &this_step;
    struct error err;
    uint32_t id;

    if (spank_get_item(spank, S_JOB_STEPID, &id) != ESPANK_SUCCESS || id == SLURM_EXTERN_CONT)
        return;
    step->config_path = config_path;
    step->environment = job_environment(spank);
    step->has_option = option_given(&step->environment, &step->asked);
    if (begin(step, spank, &err) == 0)
        return;
    step->obstacle = err;
    if (!step->is_excluded)
        slurm_info("mpiacct: not monitoring this step: %s", err.text);
}

void step_become_user(spank_t spank)
{
    if (this_step.treatment == MONITORED)
        pyxis_prepare(spank, this_step.paths.dump_dir);
}

void step_enter_task(spank_t spank)
{
    struct step *step = &this_step;
    struct environment environment = job_environment(spank);
    int task = -1;

    spank_get_item(spank, S_TASK_ID, &task);
    environment_set(&environment, ENV_OWN_JOB, NULL);
    /* A job that was submitted from another is no step of it. */
    if (job_is_script(&step->job))
        environment_unmonitor(&environment);
    if (step->treatment != MONITORED ||
        task_monitor(&environment, &step->config, &step->job, step->paths.dump_dir, task == 0,
                     &step->obstacle) < 0)
        environment_unmonitor(&environment);
    if (step->treatment == SNAPSHOT)
        environment_set(&environment, ENV_JOB_DIR, step->paths.job_dir);

    /* Only someone who asked is told, and once. */
    if (*step->obstacle.text && step->asked != MONITOR_OFF && task == 0 &&
        step->job.node_index == 0)
        dprintf(STDERR_FILENO, "mpiacct: this step is not monitored: %s\n", step->obstacle.text);
}

static int write_end(void *state, struct error *err)
{
    const struct step *step = state;

    return step_dir_update(&step->paths, &step->job.note, err);
}

static void note_status(struct step_note *note, int status)
{
    if (WIFEXITED(status) && (uint32_t)WEXITSTATUS(status) > note->exit_code)
        note->exit_code = WEXITSTATUS(status);
    if (WIFSIGNALED(status) && (uint32_t)WTERMSIG(status) > note->exit_signal)
        note->exit_signal = WTERMSIG(status);
}

void step_leave_task(spank_t spank)
{
    struct step *step = &this_step;
    struct error err;
    int status;

    if (step->treatment != MONITORED)
        return;
    tasks_add_ended(&step->job.note.local, spank);
    if (spank_get_item(spank, S_TASK_EXIT_STATUS, &status) == ESPANK_SUCCESS)
        note_status(&step->job.note, status);
    if (++step->tasks_ended != step->job.local_tasks)
        return;
    step->job.note.has_ended = true;
    step->job.note.end_ns = clock_wall_ns();
    /* Slurm may be killing the step just now, and the first child with it. */
    int written = guard_run(write_end, step, sizeof *step, &err);
    if (written < 0 && guard_run(write_end, step, sizeof *step, &err) < 0)
        slurm_info("mpiacct: the step's end is not recorded: %s", err.text);
    bool owes_summary = script_summary_is_due(&step->job, step->paths.dump_dir);
    collector_run(&step->config, "step", step->paths.dump_dir);
    if (owes_summary)
        script_summary_print(spank, &step->job, step->config_path);
}
