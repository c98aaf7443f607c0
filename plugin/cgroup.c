#include "plugin/cgroup.h"

#include <fcntl.h>
#include <mntent.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/files.h"
#include "common/paths.h"

#define UNIFIED_PREFIX "0::"

/* slurmstepd is in SCOPE/JOB/step_ID/slurm, and SCOPE/system is for what belongs to no job. */
static bool find_scope(char scope[PATH_MAX])
{
    FILE *file = fopen("/proc/self/cgroup", "re");
    char line[PATH_MAX];
    bool found = false;

    if (!file)
        return false;
    while (!found && fgets(line, sizeof line, file))
        found = strncmp(line, UNIFIED_PREFIX, strlen(UNIFIED_PREFIX)) == 0;
    fclose(file);

    char *step = found && has_suffix(line, "/slurm\n") ? strstr(line, "/step_") : NULL;
    char *job = step ? memrchr(line, '/', step - line) : NULL;
    if (!job)
        return false;
    *job = '\0';
    snprintf(scope, PATH_MAX, "%s", line + strlen(UNIFIED_PREFIX));
    return true;
}

static int open_system_cgroup(const char *scope)
{
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    char text[PATH_MAX], path[PATH_MAX];
    struct error ignored;
    struct mntent mount;
    int fd = -1;

    if (!mounts)
        return -1;
    while (fd < 0 && getmntent_r(mounts, &mount, text, sizeof text))
        if (strcmp(mount.mnt_type, "cgroup2") == 0 &&
            path_format(path, &ignored, "%s%s/system/cgroup.procs", mount.mnt_dir, scope) == 0)
            fd = open(path, O_WRONLY | O_CLOEXEC);
    endmntent(mounts);
    return fd;
}

void cgroup_leave_step(pid_t pid)
{
    char scope[PATH_MAX];
    int members = find_scope(scope) ? open_system_cgroup(scope) : -1;
    cpu_set_t cpus;

    if (members < 0)
        return;
    /* The move would also let it run on other jobs' cores. */
    bool knows_cpus = sched_getaffinity(pid, sizeof cpus, &cpus) == 0;
    dprintf(members, "%d", pid);
    close(members);
    if (knows_cpus)
        sched_setaffinity(pid, sizeof cpus, &cpus);
}
