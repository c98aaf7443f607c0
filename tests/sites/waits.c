/*
 * Known waits at known lines, for two ranks; it is C and C++. Each rank prints "LINE SECONDS" for
 * its calls, by its own clock. Built with -DLIBRARY, it is the part that lives in a shared library.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LINES = 200, ROUNDS = 1000, WORDS = 90000 };
extern double seconds[LINES];
#ifdef LIBRARY
double seconds[LINES];
#endif

#define TIMED(call)                                                                                \
    do {                                                                                           \
        const double start = MPI_Wtime();                                                          \
        call;                                                                                      \
        seconds[__LINE__] += MPI_Wtime() - start;                                                  \
    } while (0)

#ifdef __cplusplus
namespace solver
{
#endif
void synchronise(void);

#ifdef LIBRARY
void synchronise(void)
{
    TIMED(MPI_Barrier(MPI_COMM_WORLD));
}
#else
static double in[WORDS], out[WORDS];

/* A code's own wrapper, which the compiler inlines. */
static inline __attribute__((always_inline)) void sum(int words)
{
    TIMED(MPI_Allreduce(in, out, words, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD));
}

static __attribute__((noinline)) void exchange(int rank)
{
    if (rank == 0) {
        TIMED(MPI_Recv(in, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        TIMED(MPI_Recv(in, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE));
        return;
    }
    usleep(200000);
    TIMED(MPI_Send(in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD));
    usleep(100000);
    TIMED(MPI_Send(in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD));
}

/* Calls of some microseconds, which are too short to unwind each. */
static __attribute__((noinline)) void reduce(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        TIMED(MPI_Allreduce(in, out, WORDS, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF));
        TIMED(MPI_Allreduce(in, out, WORDS / 3, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF));
    }
}
#endif
#ifdef __cplusplus
}
using namespace solver;
#endif

#ifndef LIBRARY
int main(int argc, char **argv)
{
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    exchange(rank);
    usleep(rank * 80000);
    synchronise();
    usleep(rank * 60000);
    sum(1); /* first sum */
    usleep(rank * 40000);
    sum(2); /* second sum */
    reduce();
    /* With an argument, a command that rank 0 runs while the ranks still live. */
    if (argc > 1 && rank == 0 && system(argv[1]) != 0)
        return 1;
    MPI_Finalize();
    for (int line = 0; line < LINES; line++)
        if (seconds[line] > 0) {
            printf("%d %.9f\n", line, seconds[line]);
            fflush(stdout);
        }
    return 0;
}
#endif
