#include "plugin/policy.h"

#include <pwd.h>
#include <stdio.h>
#include <string.h>

#include "common/parts.h"
#include "common/patterns.h"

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

static const char *step_exclusion(const struct config *config, const struct job *job)
{
    const char *program = job->argv[0];

    if (is_user_excluded(config->exclude_users, job->note.uid))
        return "ExcludeUsers";
    if (!job_is_script(job) && (patterns_match(config->exclude_executables, program) ||
                                patterns_match(config->exclude_executables, basename(program))))
        return "ExcludeExecutables";
    return NULL;
}

bool policy_excludes(const struct config *config, const struct job *job, char key[KEY_NAME_SIZE])
{
    const char *of_step = step_exclusion(config, job);

    if (!of_step)
        return job_dir_has_exclusion(config, job->note.job_id, key);
    snprintf(key, KEY_NAME_SIZE, "%s", of_step);
    return true;
}

bool policy_excludes_job(const struct config *config, const struct job *job)
{
    char key[KEY_NAME_SIZE];

    return is_user_excluded(config->exclude_users, job->note.uid) ||
           job_dir_has_exclusion(config, job->note.job_id, key);
}
