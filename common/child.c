#include "common/child.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"

enum { FIRST_NAP_US = 200, LONGEST_NAP_US = 20000, NAP_GROWTH = 16, DYING_MS = 500 };

static void redirect(posix_spawn_file_actions_t *actions, int from, int to)
{
    if (from < 0)
        posix_spawn_file_actions_addopen(actions, to, "/dev/null", O_RDWR, 0);
    else
        posix_spawn_file_actions_adddup2(actions, from, to);
}

pid_t child_start(const struct child *child, struct error *err)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    pid_t pid;

    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, child->output, STDOUT_FILENO);
    redirect(&actions, child->errors, STDERR_FILENO);
    redirect(&actions, -1, STDIN_FILENO);

    int cause = posix_spawnp(&pid, child->argv[0], &actions, &attributes, (char **)child->argv,
                             child->environment ? (char **)child->environment : environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return cause ? fail_errno(err, "cannot run %s", child->argv[0]) : pid;
}

/* Polls, because SIGCHLD belongs to the host program and older kernels have no pidfd. */
static int wait_until(pid_t pid, int64_t deadline)
{
    for (useconds_t nap = FIRST_NAP_US;; usleep(nap)) {
        int status;
        pid_t found = waitpid(pid, &status, WNOHANG);
        if (found == pid)
            return status;
        if (found < 0)
            return CHILD_LOST;
        if (clock_ms() >= deadline)
            return CHILD_TIMED_OUT;
        if (nap < LONGEST_NAP_US)
            nap += nap / NAP_GROWTH;
    }
}

int child_wait(pid_t pid, int64_t deadline)
{
    int status = wait_until(pid, deadline);

    if (status != CHILD_TIMED_OUT)
        return status;
    /* A process in uninterruptible sleep survives SIGKILL, so this wait has a deadline too. */
    kill(pid, SIGKILL);
    wait_until(pid, clock_ms() + DYING_MS);
    return CHILD_TIMED_OUT;
}
