/* Whether the patterns of the Exclude keys name anything. A misspelt one excludes nothing. */
#include <fnmatch.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "common/child_output.h"
#include "common/patterns.h"
#include "report/doctor/doctor.h"

static bool matches_a_line(struct doctor *doctor, const char *pattern, const char *lines)
{
    char *rest = arena_printf(doctor->arena, "%s", lines);

    for (const char *name; (name = strtok_r(rest, "\n", &rest));)
        if (fnmatch(pattern, name, 0) == 0)
            return true;
    return false;
}

/* A directory service may refuse to list its users, so only a plain name can be checked. */
static bool may_match_a_user(const char *pattern)
{
    return strpbrk(pattern, "*?[") || !pattern[strspn(pattern, "0123456789")] || getpwnam(pattern);
}

/* The command prints one name a line. Without one, the list is of users. */
static void check_list(struct doctor *doctor, const char *key, const char *list, const char *noun,
                       const char *const *command)
{
    const char *names = *list && command ? child_output(doctor->arena, command) : NULL;
    char *rest = arena_printf(doctor->arena, "%s", list);
    const char *idle = "";

    /* No name has a blank, and every error message has. */
    if (command && (!names || !*names || strchr(names, ' ')))
        return;
    for (const char *pattern; (pattern = strtok_r(rest, PATTERN_SEPARATORS, &rest));)
        if (command ? !matches_a_line(doctor, pattern, names) : !may_match_a_user(pattern))
            idle = arena_printf(doctor->arena, "%s%s\"%s\"", idle, *idle ? ", " : "", pattern);
    if (*idle)
        diagnose(doctor, "config", VERDICT_WARNING, "correct the spelling and the letter case",
                 "%s: no %s matches %s", key, noun, idle);
}

void check_exclusions(struct doctor *doctor)
{
    const struct config *config = doctor->config;

    if (*config->warning.text) {
        diagnose(doctor, "config", VERDICT_WARNING,
                 "correct the line; until then, the jobs that it means are monitored", "%s",
                 config->warning.text);
        return;
    }
    check_list(doctor, "ExcludeUsers", config->exclude_users, "user", NULL);
    check_list(doctor, "ExcludePartitions", config->exclude_partitions, "partition",
               (const char *[]){ "sinfo", "--all", "--noheader", "--format=%R", NULL });
    /* Slurm may keep other people's accounts from a user. */
    if (geteuid() == 0)
        check_list(
            doctor, "ExcludeAccounts", config->exclude_accounts, "account",
            (const char *[]){ "sacctmgr", "-nP", "list", "account", "format=account", NULL });
}
