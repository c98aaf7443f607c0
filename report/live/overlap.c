#include "report/live/overlap.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/launch.h"
#include "common/paths.h"

enum { SNAPSHOT_SECONDS = 60 };

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* srun takes options from the environment, which inside another job describes that one. */
static const char *const *plain_environment(struct arena *arena)
{
    LIST(const char *) kept = { 0 };

    for (char **variable = environ; *variable; variable++)
        if (starts_with(*variable, "SLURM_CONF") ||
            !(starts_with(*variable, "SLURM") || starts_with(*variable, "SRUN_") ||
              starts_with(*variable, "_SLURM")))
            *LIST_ADD(arena, &kept) = *variable;
    *LIST_ADD(arena, &kept) = NULL;
    return kept.items;
}

static int run_srun(const struct bundle *job, int output, int errors, struct error *err)
{
    struct arena arena = { 0 };
    char collector[PATH_MAX];

    if (path_installed(collector, COLLECTOR_PATH, err) < 0)
        return -1;
    const char *argv[] = {
        "srun",
        arena_printf(&arena, "--jobid=%u", job->job_id),
        arena_printf(&arena, "--nodes=%" PRIu64, job->job.nodes),
        arena_printf(&arena, "--ntasks=%" PRIu64, job->job.nodes),
        "--ntasks-per-node=1",
        "--overlap",
        "--gres=none",
        "--mpi=none",
        "--cpu-bind=none",
        "--chdir=/",
        "--kill-on-bad-exit=0",
        "--job-name=mpiacct-live",
        "--quiet",
        collector,
        "snapshot",
        NULL,
    };
    pid_t pid =
        child_start(&(struct child){ argv, plain_environment(&arena), output, errors }, err);
    arena_free(&arena);
    if (pid < 0)
        return -1;
    if (child_wait(pid, clock_ms() + SNAPSHOT_SECONDS * MS_PER_SECOND) == CHILD_TIMED_OUT)
        fail(err, "no answer within %d s", SNAPSHOT_SECONDS);
    return 0;
}

static void take_first_line(int errors, struct error *cause)
{
    char text[sizeof cause->text] = "";

    if (pread(errors, text, sizeof text - 1, 0) > 0)
        fail(cause, "%.*s", (int)strcspn(text, "\n"), text);
}

FILE *overlap_run(const struct bundle *job, struct error *cause)
{
    int output = memfd_create("snapshot", MFD_CLOEXEC),
        errors = memfd_create("errors", MFD_CLOEXEC);
    FILE *stream = NULL;

    fail(cause, "srun gave no reason");
    if (output < 0 || errors < 0) {
        fail_errno(cause, "cannot hold srun's output");
    } else if (run_srun(job, output, errors, cause) == 0 && lseek(output, 0, SEEK_SET) == 0) {
        take_first_line(errors, cause);
        stream = fdopen(output, "r");
    }
    if (errors >= 0)
        close(errors);
    if (output >= 0 && !stream)
        close(output);
    return stream;
}
