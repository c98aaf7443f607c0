/* A signal handler calls MPI while the probe is busy with the first calls of the main loop. */
#include <mpi.h>
#include <signal.h>
#include <sys/time.h>

enum { SIGNALS = 200, PAUSE_US = 50 };

static volatile sig_atomic_t handled;

static void set_timer(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = PAUSE_US }, NULL);
}

static void on_alarm(int number)
{
    (void)number;
    MPI_Barrier(MPI_COMM_SELF); /* NOLINT(bugprone-signal-handler,cert-sig30-c) */
    if (++handled < SIGNALS)
        set_timer();
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm }, NULL);
    set_timer();
    while (handled < SIGNALS)
        MPI_Barrier(MPI_COMM_SELF);
    return MPI_Finalize();
}
