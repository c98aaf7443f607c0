#include "plugin/collector.h"

#include <fcntl.h>
#include <slurm/slurm.h>
#include <slurm/spank.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/launch.h"
#include "common/paths.h"
#include "plugin/cgroup.h"

enum { MAX_ATTEMPTS = 5, MAX_LOGGED_BYTES = 4096 };

extern slurm_conf_t slurm_conf __attribute__((weak, visibility("default")));

#if SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(25, 5, 0)
#define epilog_timeout prolog_epilog_timeout
#endif

/* Slurm drains a node whose cancelled step, or whose epilog, outlasts a limit of its own. */
static int64_t timeout_ms(const struct config *config)
{
    uint64_t seconds = 0;

    if (&slurm_conf)
        seconds = spank_context() == S_CTX_REMOTE ? slurm_conf.unkillable_timeout
                                                  : slurm_conf.epilog_timeout;
    uint64_t share = seconds * MS_PER_SECOND / SLURM_LIMIT_PER_COLLECT_TIMEOUT;
    return (int64_t)(share && share < config->collect_timeout_ms ? share
                                                                 : config->collect_timeout_ms);
}

/* Slurm's handlers are not for this process, nor are the signals that it sends to the step. */
static void block_signals(void)
{
    sigset_t all;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
}

static void redirect(int log)
{
    int null = open("/dev/null", O_RDWR);

    dup2(log < 0 ? null : log, STDOUT_FILENO);
    dup2(log < 0 ? null : log, STDERR_FILENO);
    dup2(null, STDIN_FILENO);
}

/* Not posix_spawn, which would make Slurm wait without a deadline for the program's file system. */
static pid_t start(const struct config *config, const char *command, const char *operand, int log)
{
    char path[PATH_MAX];
    const char *configured[] = { path, "--conf", config->path, command, operand, NULL };
    const char *plain[] = { path, command, operand, NULL };
    struct error err;
    pid_t pid = fork();

    if (pid != 0)
        return pid;
    block_signals();
    cgroup_leave_step(0);
    redirect(log);
    if (path_installed(path, COLLECTOR_PATH, &err) == 0) {
        execv(path, (char **)(config->found ? configured : plain));
        fail_errno(&err, "cannot run %s", path);
    }
    dprintf(STDERR_FILENO, "mpiacct: %s; what is left waits in %s\n", err.text, config->run_dir);
    _exit(EXIT_FAILURE);
}

/* Logs at the info level, because slurmstepd copies errors into the job's output. */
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
    int64_t deadline = clock_ms() + timeout_ms(config);

    for (int attempt = 1;; attempt++) {
        pid_t pid = start(config, command, operand, log);
        if (pid < 0)
            return fail_errno(err, "cannot start the collector");
        int status = child_wait(pid, deadline);
        if (status == CHILD_TIMED_OUT)
            return fail(err, "the collector ran past CollectTimeout");
        if (status == CHILD_LOST)
            return fail(err, "the collector's outcome is unknown");
        if (WIFEXITED(status))
            return 0;
        /* Slurm kills all of a step's processes, this child among them. Try again. */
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
    start(config, command, operand, -1);
}
