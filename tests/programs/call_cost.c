/*
 * Nanoseconds that a preloaded profiler adds to one MPI call, on one rank.
 *
 * Batches through the profiler alternate with batches straight into the MPI library, in one
 * process, and the median difference is printed; a busy machine moves both alike.  The cost of
 * clock_gettime, taken in the same loop, is the yardstick.
 *
 * usage: call_cost [SONAME of the MPI library]
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/programs/timing.h"

enum { BATCHES = 401, ROUNDS = 1000, CALLS_PER_ROUND = 3 };

struct calls {
    __typeof__(MPI_Isend) *isend;
    __typeof__(MPI_Recv) *recv;
    __typeof__(MPI_Wait) *wait;
};

static double ns_per_call(const struct calls *calls)
{
    double out = 0, in, start = now_ns();
    MPI_Request request;

    for (int i = 0; i < ROUNDS; i++) {
        calls->isend(&out, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD, &request);
        calls->recv(&in, 1, MPI_DOUBLE, 0, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        calls->wait(&request, MPI_STATUS_IGNORE);
    }
    return (now_ns() - start) / (ROUNDS * CALLS_PER_ROUND);
}

static double ns_per_clock_read(void)
{
    double start = now_ns(), end = start;

    for (int i = 0; i < ROUNDS; i++)
        end = now_ns();
    return (end - start) / ROUNDS;
}

int main(int argc, char **argv)
{
    double bare[BATCHES], added[BATCHES], clock_read[BATCHES];

    MPI_Init(&argc, &argv);
    void *mpi = dlopen(argc > 1 ? argv[1] : "libmpi.so.40", RTLD_NOW | RTLD_NOLOAD);
    if (!mpi) {
        fprintf(stderr, "call_cost: that MPI library is not loaded\n");
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    struct calls direct = { dlsym(mpi, "PMPI_Isend"), dlsym(mpi, "PMPI_Recv"),
                            dlsym(mpi, "PMPI_Wait") };
    struct calls profiled = { MPI_Isend, MPI_Recv, MPI_Wait };

    for (int i = 0; i < BATCHES; i++) {
        bare[i] = ns_per_call(&direct);
        added[i] = ns_per_call(&profiled) - bare[i];
        clock_read[i] = ns_per_clock_read();
    }
    printf("bare_ns %.1f added_ns %.1f clock_ns %.1f profiled_sends %d\n", median(bare, BATCHES),
           median(added, BATCHES), median(clock_read, BATCHES), BATCHES * ROUNDS);
    return MPI_Finalize();
}
