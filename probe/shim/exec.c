#include "probe/shim/exec.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "common/launch.h"
#include "probe/runtime/dump_header.h"
#include "probe/runtime/selection.h"
#include "probe/shim/lookup.h"
#include "probe/shim/unseen.h"

static __typeof__(execve) *next_execve;
static __typeof__(execvp) *next_execvp;

void exec_prepare(void)
{
    next_execve = lookup_global("execve");
    next_execvp = lookup_global("execvp");
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool loses_mpi(const char *program, char *const *environment)
{
    bool is_mpi = starts_with(program, "mpirun") || starts_with(program, "mpiexec");

    for (char *const *entry = environment; entry && *entry; entry++) {
        if (starts_with(*entry, "LD_PRELOAD=") && strstr(*entry, basename(PROBE_PATH)))
            return false;
        is_mpi |= starts_with(*entry, "PMI_RANK=") || starts_with(*entry, "PMIX_RANK=");
    }
    /* srun's tasks get the probe from the plugin, and what a rank starts is no rank. */
    return is_mpi && strcmp(program, "srun") != 0 && !unseen_start_was_noted();
}

/* Kept apart, so that an ordinary exec needs little stack. */
__attribute__((noinline)) static void leave_excuse(const char *program)
{
    struct mapping excuse;

    dump_excuse(&excuse, DUMP_PRELOAD_REPLACED, program);
}

static void before_exec(const char *path, bool is_searched, char *const *environment)
{
    const int saved_errno = errno;

    /* Another library's constructor can come before the shim's. */
    if (!next_execvp)
        exec_prepare();
    /* Some callers search PATH by trying each folder. */
    if (path && loses_mpi(basename(path), environment) && selected_parts() &&
        (is_searched || access(path, X_OK) == 0))
        leave_excuse(basename(path));
    errno = saved_errno;
}

__attribute__((visibility("default"))) int execve(const char *path, char *const argv[],
                                                  char *const envp[])
{
    before_exec(path, false, envp);
    return next_execve(path, argv, envp);
}

__attribute__((visibility("default"))) int execvp(const char *file, char *const argv[])
{
    before_exec(file, true, environ);
    return next_execvp(file, argv);
}
