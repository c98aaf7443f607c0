#include "plugin/collector.h"

#include <slurm/spank.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/launch.h"
#include "common/paths.h"

enum { MAX_ATTEMPTS = 5, MAX_LOGGED_BYTES = 4096 };

static pid_t start(const struct config *config, const char *command, const char *operand, int log,
                   struct error *err)
{
    char path[PATH_MAX];
    const char *configured[] = { path, "--conf", config->path, command, operand, NULL };
    const char *plain[] = { path, command, operand, NULL };

    if (path_installed(path, COLLECTOR_PATH, err) < 0)
        return -1;
    return child_start(&(struct child){ .argv = config->found ? configured : plain,
                                        .output = log,
                                        .errors = log,
                                        .deaf = true },
                       err);
}

/* As information, because slurmstepd copies errors into the job's output. */
static void forward_log(int log)
{
    char text[MAX_LOGGED_BYTES + 1] = "", *rest = text;

    if (pread(log, text, MAX_LOGGED_BYTES, 0) <= 0)
        return;
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        slurm_info("%s", line);
}

static int run_logging(const struct config *config, const char *command, const char *operand,
                       int log, struct error *err)
{
    int64_t deadline = clock_ms() + (int64_t)config->collect_timeout_ms;

    for (int attempt = 1;; attempt++) {
        pid_t pid = start(config, command, operand, log, err);
        if (pid < 0)
            return -1;
        int status = child_wait(pid, deadline);
        if (status == CHILD_TIMED_OUT)
            return fail(err, "the collector ran past CollectTimeout");
        if (status == CHILD_LOST)
            return fail(err, "the collector's outcome is unknown");
        if (WIFEXITED(status))
            return 0;
        /* When Slurm kills a step, it takes this child for one of the step's processes. */
        if (WTERMSIG(status) != SIGKILL || attempt == MAX_ATTEMPTS)
            return fail(err, "the collector ended with signal %d", WTERMSIG(status));
    }
}

void collector_run(const struct config *config, const char *command, const char *operand)
{
    int log = memfd_create("mpiacct-log", MFD_CLOEXEC);
    struct error err;
    int result = run_logging(config, command, operand, log, &err);

    if (log >= 0) {
        forward_log(log);
        close(log);
    }
    if (result < 0)
        slurm_info("mpiacct: %s; what is left waits in %s", err.text, config->run_dir);
}

void collector_start(const struct config *config, const char *command, const char *operand)
{
    struct error ignored;

    start(config, command, operand, -1, &ignored);
}
