#include "plugin/job.h"

#include <ctype.h>
#include <fcntl.h>
#include <slurm/slurm.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/files.h"
#include "common/quantity.h"
#include "plugin/directories.h"
#include "plugin/tasks.h"

/* SPANK has no item for the cluster's name, and the user can set SLURM_CLUSTER_NAME. */
extern slurm_conf_t slurm_conf __attribute__((weak, visibility("default")));

/*
 * Reads the job's environment in place. spank_getenv needs a buffer, and values have no maximum
 * length.
 */
static const char *get_variable(void *spank, const char *name)
{
    size_t length = strlen(name);
    char **variables;

    if (spank_get_item(spank, S_JOB_ENV, &variables) != ESPANK_SUCCESS)
        return NULL;
    for (; variables && *variables; variables++)
        if (strncmp(*variables, name, length) == 0 && (*variables)[length] == '=')
            return *variables + length + 1;
    return NULL;
}

static int set_variable(void *spank, const char *name, const char *value)
{
    spank_err_t result = value ? spank_setenv(spank, name, value, 1) : spank_unsetenv(spank, name);

    return result == ESPANK_SUCCESS ? 0 : -1;
}

struct environment job_environment(spank_t spank)
{
    return (struct environment){ get_variable, set_variable, spank };
}

bool job_is_script(const struct job *job)
{
    return job->note.step_id == SLURM_BATCH_SCRIPT || job->note.step_id == SLURM_INTERACTIVE_STEP;
}

/* S_SLURM_RESTART_COUNT stays 0 after a requeue. */
static uint32_t restart_hint(spank_t spank)
{
    const char *text = get_variable(spank, "SLURM_RESTART_COUNT");
    uint64_t count;

    return text && parse_count(text, &count) && count <= UINT16_MAX ? (uint32_t)count : 0;
}

static const char *step_name(const struct job *job)
{
    if (job_is_script(job))
        return job->note.step_id == SLURM_BATCH_SCRIPT ? "batch" : "interactive";
    return basename(job->argv[0]);
}

/* Of a list such as "0-3,8". */
static long count_members(const char *list)
{
    long count = 0;

    for (char *end; list && isdigit((unsigned char)*list); list = end + (*end == ',')) {
        const long first = strtol(list, &end, 10);
        count += *end == '-' ? strtol(end + 1, &end, 10) - first + 1 : 1;
    }
    return count;
}

static bool has_every_core(spank_t spank)
{
    const char *cores = NULL;
    size_t size;
    char *siblings = read_file_at(
        AT_FDCWD, "/sys/devices/system/cpu/cpu0/topology/thread_siblings_list", 4096, &size);
    const long threads_per_core = count_members(siblings);

    free(siblings);
    spank_get_item(spank, S_STEP_ALLOC_CORES, &cores);
    return count_members(cores) * threads_per_core >= sysconf(_SC_NPROCESSORS_ONLN);
}

int job_describe(struct job *job, spank_t spank, struct error *err)
{
    struct step_note *note = &job->note;
    int argc;

    if (spank_get_item(spank, S_JOB_ID, &note->job_id) ||
        spank_get_item(spank, S_JOB_STEPID, &note->step_id) ||
        spank_get_item(spank, S_JOB_UID, &note->uid) ||
        spank_get_item(spank, S_JOB_GID, &note->gid) ||
        spank_get_item(spank, S_JOB_NNODES, &note->nodes) ||
        spank_get_item(spank, S_JOB_TOTAL_TASK_COUNT, &note->tasks) ||
        spank_get_item(spank, S_JOB_NODEID, &job->node_index) ||
        spank_get_item(spank, S_JOB_LOCAL_TASK_COUNT, &job->local_tasks) ||
        spank_get_item(spank, S_JOB_ARGV, &argc, &job->argv) || argc < 1 || !job->argv ||
        !&slurm_conf || !slurm_conf.cluster_name)
        return fail(err, "Slurm does not describe the step");
    if (job_is_script(job))
        note->nodes = note->tasks = 1;
    spank_get_item(spank, S_JOB_SUPPLEMENTARY_GIDS, &job->groups, &job->group_count);
    job->has_whole_node = has_every_core(spank);
    tasks_describe(&note->local, spank);
    note->version = NOTE_VERSION;
    note->restart = restart_hint(spank);
    note->start_ns = clock_wall_ns();
    snprintf(note->cluster, sizeof note->cluster, "%s", slurm_conf.cluster_name);
    snprintf(note->node, sizeof note->node, "%s", own_node_name());
    snprintf(note->name, sizeof note->name, "%s", step_name(job));
    return 0;
}
