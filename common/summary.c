#include "common/summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/paths.h"

enum { SUMMARY_SECONDS = 4 };

/* One task of an array has the same id as the whole array, so name a task as ARRAY_INDEX. */
void summary_name_step(char id[SUMMARY_ID_SIZE], const char *job, const char *step)
{
    const char *array = getenv("SLURM_ARRAY_JOB_ID"), *task = getenv("SLURM_ARRAY_TASK_ID");

    if (array && task && strcmp(array, job) == 0)
        snprintf(id, SUMMARY_ID_SIZE, "%s_%s.%s", job, task, step);
    else
        snprintf(id, SUMMARY_ID_SIZE, "%s.%s", job, step);
}

int summary_print(const char *id, const char *option, const char *value, struct error *err)
{
    char command[PATH_MAX];
    const char *argv[] = { command, "show", "--summary", "-j", id, value ? option : NULL,
                           value,   NULL };

    if (path_installed(command, "bin/mpiacct", err) < 0)
        return -1;
    pid_t pid = child_start(
        &(struct child){ .argv = argv, .output = STDERR_FILENO, .errors = STDERR_FILENO }, err);
    if (pid < 0)
        return -1;
    if (child_wait(pid, clock_ms() + SUMMARY_SECONDS * MS_PER_SECOND) == CHILD_TIMED_OUT)
        return fail(err, "no summary within %d s; try \"mpiacct show -j %s\" later",
                    SUMMARY_SECONDS, id);
    return 0;
}
