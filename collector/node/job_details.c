#include "collector/node/job_details.h"

#include <string.h>
#include <sys/wait.h>

/* Users choose these texts. A longer one is left out, since a part of it would mislead. */
enum { LONGEST_TEXT = 4096 };

/* The flags for AccountingStoreFlags were renamed after Slurm 23.11. */
#ifdef CONF_FLAG_SJC
#define STORES_COMMENT CONF_FLAG_SJC
#define STORES_EXTRA CONF_FLAG_SJX
#else
#define STORES_COMMENT CTL_CONF_SJC
#define STORES_EXTRA CTL_CONF_SJX
#endif

extern slurm_conf_t slurm_conf;

static const char *keep(struct arena *arena, const char *text)
{
    return text && *text && strlen(text) <= LONGEST_TEXT ? arena_text(arena, text, strlen(text))
                                                         : NULL;
}

/* slurmctld tells when the job last stopped or resumed, and how long it had run by then. */
static uint64_t time_suspended(const job_info_t *info)
{
    const time_t seconds = info->suspend_time - info->start_time - info->pre_sus_time;

    return info->suspend_time && seconds > 0 ? (uint64_t)seconds : 0;
}

static void describe_end(struct job_details *details, const job_info_t *info)
{
    const int status = info->derived_ec == NO_VAL ? 0 : (int)info->derived_ec;

    details->suspended = time_suspended(info);
    details->derived_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    details->derived_signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static const char *output_pattern(struct arena *arena, const job_info_t *info)
{
    if (info->std_out || !info->batch_flag || !info->work_dir)
        return keep(arena, info->std_out);
    return keep(arena, arena_printf(arena, "%s/slurm-%s.out", info->work_dir,
                                    info->array_job_id ? "%A_%a" : "%j"));
}

static void describe_texts(struct arena *arena, struct job_details *details, const job_info_t *info)
{
    details->alloc_tres = keep(arena, info->tres_alloc_str);
    details->req_tres = keep(arena, info->tres_req_str);
    if (slurm_conf.conf_flags & STORES_COMMENT)
        details->comment = keep(arena, info->comment);
    details->admin_comment = keep(arena, info->admin_comment);
    details->system_comment = keep(arena, info->system_comment);
    /* sacct shows the preferred features if the job got them, which slurmctld does not tell. */
    if (!info->prefer)
        details->constraints = keep(arena, info->features);
    details->container = keep(arena, info->container);
    details->licenses = keep(arena, info->licenses);
    details->mcs_label = keep(arena, info->mcs_label);
    details->reservation = keep(arena, info->resv_name);
    details->wckey = keep(arena, info->wckey);
    details->work_dir = keep(arena, info->work_dir);
    details->std_in = keep(arena, info->std_in);
    details->std_out = output_pattern(arena, info);
    details->std_err = keep(arena, info->std_err);
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0)
    if (slurm_conf.conf_flags & STORES_EXTRA)
        details->extra = keep(arena, info->extra);
    details->failed_node = keep(arena, info->failed_node);
#endif
}

void job_details_describe(struct bundle *bundle, const job_info_t *info)
{
    struct job_details *details = &bundle->job.details;

    /* Those of a requeued job are already the next run's. */
    if ((info->job_state & JOB_STATE_BASE) == JOB_PENDING)
        return;
    details->gid = info->group_id;
    details->association = info->assoc_id;
    details->priority = info->priority;
    details->time_limit = info->time_limit == NO_VAL ? UNKNOWN : info->time_limit;
    details->eligible = info->eligible_time > 0 ? (uint64_t)info->eligible_time : UNKNOWN;
    if (bundle->job.final)
        describe_end(details, info);
    describe_texts(&bundle->arena, details, info);
}
