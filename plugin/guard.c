#include "plugin/guard.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/child.h"
#include "common/clock.h"
#include "common/files.h"
#include "plugin/cgroup.h"

enum { GUARD_SECONDS = 5 };

struct exchange {
    bool has_returned;
    int result;
    struct error err;
    max_align_t state[];
};

_Noreturn static void work_in_child(guarded_work *work, struct exchange *shared)
{
    sigset_t all;

    /* Block all signals: the child must not run Slurm's handlers, or get the step's signals. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    shared->result = work(shared->state, &shared->err);
    shared->has_returned = true;
    _exit(0);
}

/* A process cannot die while its file system hangs, and the step must not wait for that. */
static void expel_group(pid_t group)
{
    DIR *processes = kill(-group, SIGKILL) == 0 ? opendir("/proc") : NULL;

    if (!processes)
        return;
    for (const char *name; (name = next_name(processes));) {
        const pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (pid > 0 && getpgid(pid) == group && kill(pid, SIGKILL) == 0)
            cgroup_leave_step(pid);
    }
    closedir(processes);
}

static int fork_and_wait(guarded_work *work, struct exchange *shared, bool as_group,
                         struct error *err)
{
    pid_t pid = fork();

    if (pid < 0)
        return fail_errno(err, "cannot start a process");
    if (pid == 0) {
        if (as_group)
            setpgid(0, 0);
        work_in_child(work, shared);
    }
    const int status = child_wait(pid, clock_ms() + GUARD_SECONDS * MS_PER_SECOND);
    if (as_group)
        expel_group(pid);
    if (status != CHILD_TIMED_OUT)
        return shared->has_returned ? 0 : fail(err, "the plugin's child was killed");
    if (waitpid(pid, NULL, WNOHANG) == 0)
        cgroup_leave_step(pid);
    return fail(err, "the plugin's work took over %d s; is a file system hanging?", GUARD_SECONDS);
}

static int run(guarded_work *work, void *state, size_t state_size, bool as_group, struct error *err)
{
    size_t size = sizeof(struct exchange) + state_size;
    struct exchange *shared =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (shared == MAP_FAILED)
        return fail_errno(err, "cannot map memory");
    memcpy(shared->state, state, state_size);
    int result = fork_and_wait(work, shared, as_group, err);
    if (result == 0) {
        memcpy(state, shared->state, state_size);
        *err = shared->err;
        result = shared->result;
    }
    munmap(shared, size);
    return result;
}

int guard_run(guarded_work *work, void *state, size_t state_size, struct error *err)
{
    return run(work, state, state_size, false, err);
}

int guard_run_programs(guarded_work *work, void *state, size_t state_size, struct error *err)
{
    return run(work, state, state_size, true, err);
}
