/* A signal handler calls MPI just when the probe, taking a call's site, looks for the stack. */
#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static volatile sig_atomic_t is_armed, was_handled;

static void on_signal(int number)
{
    (void)number;
    MPI_Barrier(MPI_COMM_SELF); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    was_handled = 1;
}

FILE *fopen(const char *path, const char *mode)
{
    if (is_armed && strcmp(path, "/proc/self/maps") == 0) {
        is_armed = 0;
        raise(SIGUSR1);
    }
    const int fd = open(path, *mode == 'r' ? O_RDONLY : O_WRONLY | O_CREAT, 0600);
    return fd < 0 ? NULL : fdopen(fd, mode);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    signal(SIGUSR1, on_signal);
    is_armed = 1;
    MPI_Barrier(MPI_COMM_SELF);
    MPI_Finalize();
    return !was_handled;
}
