/*
 * usage: timed_calls SECONDS BYTES ONE_IN IDLE_NS
 * Ranks pass messages round a ring with MPI_Sendrecv, and time every call. At random, one message
 * in ONE_IN has BYTES and the others 8. Prints the calls and their seconds, summed over ranks.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { CALLS_PER_CHECK = 2000, CLOCK_READS = 100000 };

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds_per_read(void)
{
    const double start = now();

    for (int i = 1; i < CLOCK_READS; i++)
        now();
    return (now() - start) / CLOCK_READS;
}

int main(int argc, char **argv)
{
    const double seconds = strtod(argv[1], NULL), idle = strtod(argv[4], NULL) / 1e9;
    const int bytes = (int)strtol(argv[2], NULL, 10), one_in = (int)strtol(argv[3], NULL, 10);
    char *out = memset(malloc(2L * bytes), 1, 2L * bytes), *in = out + bytes;
    double own[2] = { 0 }, all[2] = { 0 };
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const double read = seconds_per_read();

    while (all[1] < seconds) {
        for (int i = 0; i < CALLS_PER_CHECK; i++) {
            const int count = random() % one_in ? 8 : bytes;
            const double start = now();
            MPI_Sendrecv(out, count, MPI_BYTE, (rank + 1) % size, 0, in, count, MPI_BYTE,
                         (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            const double end = now();
            own[0]++;
            own[1] += end - start - read;
            while (idle > 0 && now() < end + idle)
                continue;
        }
        MPI_Allreduce(own, all, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%.0f %.6f\n", all[0], all[1]);
    free(out);
    return MPI_Finalize();
}
