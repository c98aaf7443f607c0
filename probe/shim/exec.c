#include "probe/shim/exec.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/launch.h"
#include "common/unprobed.h"
#include "probe/runtime/mapping.h"
#include "probe/runtime/text.h"
#include "probe/shim/lookup.h"
#include "probe/shim/unseen.h"

static __typeof__(execve) *next_execve;
static __typeof__(execv) *next_execv;
static __typeof__(execvp) *next_execvp;

/* A copy, because "env -i" clears the environment before it calls exec. Empty if unmonitored. */
static char note_path[PATH_MAX];

void exec_prepare(void)
{
    const char *directory = launch_dump_dir();

    if (directory && strlen(directory) + sizeof "/" UNPROBED_FILE <= sizeof note_path)
        memcpy(stpcpy(note_path, directory), "/" UNPROBED_FILE, sizeof "/" UNPROBED_FILE);
    next_execve = lookup_global("execve");
    next_execv = lookup_global("execv");
    next_execvp = lookup_global("execvp");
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

/*
 * This can run after vfork or in a signal handler, so it only makes system calls. A script may
 * start any number of programs, and all but the first find the note there.
 */
static void leave_note(const char *program)
{
    const int note = open(note_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

    if (note < 0)
        return;
    if (file_size_is_allowed(UNPROBED_NAME_BYTES))
        (void)!write(note, program, strnlen(program, UNPROBED_NAME_BYTES - 1));
    close(note);
}

static void before_exec(const char *path, bool is_searched, char *const *environment)
{
    const int saved_errno = errno;

    /* Another library's constructor can come before the shim's. */
    if (!next_execvp)
        exec_prepare();
    /* Some callers search PATH by trying each folder. */
    if (path && *note_path && loses_mpi(basename(path), environment) &&
        (is_searched || access(path, X_OK) == 0))
        leave_note(basename(path));
    errno = saved_errno;
}

__attribute__((visibility("default"))) int execve(const char *path, char *const argv[],
                                                  char *const envp[])
{
    before_exec(path, false, envp);
    return next_execve(path, argv, envp);
}

__attribute__((visibility("default"))) int execv(const char *path, char *const argv[])
{
    before_exec(path, false, environ);
    return next_execv(path, argv);
}

__attribute__((visibility("default"))) int execvp(const char *file, char *const argv[])
{
    before_exec(file, true, environ);
    return next_execvp(file, argv);
}
