#include "plugin/policy.h"

#include <pwd.h>
#include <stdio.h>
#include <string.h>

#include "common/parts.h"
#include "common/patterns.h"
#include "plugin/collector.h"

/* A step of 10,000 nodes must not send slurmctld 10,000 questions. */
enum { CHECKING_NODES = 16 };

bool policy_allows_opt_out(const struct config *config)
{
    return config->allow_opt_out || !config->default_on;
}

unsigned policy_parts(const struct config *config, const unsigned *asked)
{
    if (!asked)
        return config->default_on ? MONITOR_DEFAULT : MONITOR_OFF;
    return policy_allows_opt_out(config) ? *asked : *asked | MONITOR_DEFAULT;
}

static bool is_user_excluded(const char *list, uid_t uid)
{
    char number[sizeof "4294967295"];

    if (!*list)
        return false;
    snprintf(number, sizeof number, "%u", uid);
    const struct passwd *account = getpwuid(uid);
    return patterns_match(list, number) || (account && patterns_match(list, account->pw_name));
}

const char *policy_exclusion(const struct config *config, const struct job *job)
{
    const char *program = job->argv[0];

    if (is_user_excluded(config->exclude_users, job->note.uid))
        return "ExcludeUsers";
    if (!job_is_script(job) && (patterns_match(config->exclude_executables, program) ||
                                patterns_match(config->exclude_executables, basename(program))))
        return "ExcludeExecutables";
    return NULL;
}

const char *policy_claimed_exclusion(const struct config *config,
                                     const struct environment *environment)
{
    return config_excludes_job(config, environment_get(environment, "SLURM_JOB_PARTITION"),
                               environment_get(environment, "SLURM_JOB_ACCOUNT"));
}

bool policy_claim_is_false(const struct config *config, const struct job *job)
{
    char job_id[sizeof "4294967295"];

    snprintf(job_id, sizeof job_id, "%u", job->note.job_id);
    return job->node_index < CHECKING_NODES && collector_run(config, "admits", job_id) == 0;
}
