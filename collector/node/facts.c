#include "collector/node/facts.h"

/* From Slurm 26.05, this keeps the calls that take a plain job id. */
#define SLURM_BACKWARD_COMPAT
#include <errno.h>
#include <slurm/slurm.h>
#include <string.h>
#include <sys/wait.h>

#include "collector/node/job_details.h"

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
#define JOB_ID(info) ((info)->step_id.job_id)
#else
#define JOB_ID(info) ((info)->job_id)
#endif

extern slurm_conf_t slurm_conf;

static const char *const state_names[JOB_END] = {
    [JOB_PENDING] = "PENDING",     [JOB_RUNNING] = "RUNNING",     [JOB_SUSPENDED] = "SUSPENDED",
    [JOB_COMPLETE] = "COMPLETED",  [JOB_CANCELLED] = "CANCELLED", [JOB_FAILED] = "FAILED",
    [JOB_TIMEOUT] = "TIMEOUT",     [JOB_NODE_FAIL] = "NODE_FAIL", [JOB_PREEMPTED] = "PREEMPTED",
    [JOB_BOOT_FAIL] = "BOOT_FAIL", [JOB_DEADLINE] = "DEADLINE",   [JOB_OOM] = "OUT_OF_MEMORY",
};

static const char *copy_text(struct bundle *bundle, const char *text)
{
    return text && *text ? arena_text(&bundle->arena, text, strlen(text)) : NULL;
}

/*
 * When Slurm itself ends a job, it informs slurmdbd before the script has an exit status. sacct
 * then prints 0:0, and so do we.
 */
static void describe_exit(struct job_facts *facts, uint32_t state, uint32_t exit_code)
{
    bool ended_by_slurm = state == JOB_CANCELLED || state == JOB_TIMEOUT || state == JOB_PENDING ||
                          state == JOB_PREEMPTED || state == JOB_DEADLINE;
    int status = ended_by_slurm ? 0 : (int)exit_code;

    if (exit_code == NO_VAL && !ended_by_slurm)
        return;
    facts->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    facts->exit_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static void describe_course(struct slurm_job *job, const job_info_t *info, time_t now)
{
    struct job_facts *facts = &job->bundle.job;
    uint32_t state = info->job_state & JOB_STATE_BASE;
    bool is_completing = info->job_state & JOB_COMPLETING;

    job->is_running = state == JOB_RUNNING || state == JOB_SUSPENDED;
    job->is_requeued = state == JOB_PENDING && is_completing;
    facts->final = state > JOB_SUSPENDED || job->is_requeued;
    facts->submit = (uint64_t)info->submit_time;
    facts->start = (uint64_t)info->start_time;
    facts->state = state < JOB_END ? state_names[state] : NULL;
    if (job->is_requeued)
        facts->state = info->preempt_time ? state_names[JOB_PREEMPTED] : "REQUEUED";
    if (facts->final) {
        facts->end = (uint64_t)(job->is_requeued ? now : info->end_time);
        describe_exit(facts, state, info->exit_code);
    }
    /* For a COMPLETING job, slurmctld lists only the nodes that have not finished yet. */
    if (!is_completing) {
        facts->nodes = info->num_nodes;
        facts->node_list = copy_text(&job->bundle, info->nodes);
    }
}

/* now is by slurmctld's clock, as the job's other times are. */
static void describe(struct slurm_job *job, const job_info_t *info, time_t now)
{
    struct bundle *bundle = &job->bundle;
    struct job_facts *facts = &bundle->job;

    bundle_init(bundle, BUNDLE_JOB, ORIGIN_SLURM);
    bundle->cluster = copy_text(bundle, slurm_conf.cluster_name);
    bundle->job_id = JOB_ID(info);
    bundle->restart = info->restart_cnt;
    bundle->uid = info->user_id;
    facts->name = copy_text(bundle, info->name);
    facts->account = copy_text(bundle, info->account);
    facts->partition = copy_text(bundle, info->partition);
    facts->qos = copy_text(bundle, info->qos);
    if (info->array_job_id && info->array_task_id != NO_VAL) {
        facts->array_job_id = info->array_job_id;
        facts->array_task_id = info->array_task_id;
    }
    if (info->het_job_id && info->het_job_id != NO_VAL) {
        facts->het_job_id = info->het_job_id;
        facts->het_offset = info->het_job_offset;
    }
    /* Of a heterogeneous job, only the first part runs the script. */
    facts->has_script = info->batch_flag && (facts->het_offset == UNKNOWN || !facts->het_offset);
    describe_course(job, info, now);
    job_details_describe(bundle, info);
}

int facts_ask(struct slurm_jobs *result, uint32_t job_id, struct error *err)
{
    job_info_msg_t *answer = NULL;

    *result = (struct slurm_jobs){ 0 };
    slurm_init(NULL);
    int status = slurm_load_job(&answer, job_id, SHOW_ALL | SHOW_LOCAL);
    if (status != SLURM_SUCCESS) {
        int cause = status == SLURM_ERROR ? errno : status;
        return cause == ESLURM_INVALID_JOB_ID ? 0
                                              : fail(err, "cannot ask slurmctld about job %u: %s",
                                                     job_id, slurm_strerror(cause));
    }
    for (uint32_t i = 0; i < answer->record_count; i++)
        describe(LIST_ADD(&result->arena, &result->jobs), &answer->job_array[i],
                 answer->last_update);
    slurm_free_job_info_msg(answer);
    return 0;
}

void facts_free(struct slurm_jobs *result)
{
    EACH (job, result->jobs)
        bundle_free(&job->bundle);
    arena_free(&result->arena);
}

struct slurm_job *facts_find(const struct slurm_jobs *result, uint32_t job_id)
{
    EACH (job, result->jobs)
        if (job->bundle.job_id == job_id)
            return job;
    return NULL;
}
