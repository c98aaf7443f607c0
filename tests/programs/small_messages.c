/*
 * usage: small_messages ping-pong|allreduce SONAME
 * On two ranks, batches through the probe alternate with batches straight into the MPI library.
 * Prints the median microseconds of an 8-byte operation without the probe, and the median ratio.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/programs/timing.h"

enum { BATCHES = 601, ROUNDS = 1000 };

struct calls {
    __typeof__(MPI_Send) *send;
    __typeof__(MPI_Recv) *recv;
    __typeof__(MPI_Allreduce) *allreduce;
};

static int rank;

static double ping_pong(const struct calls *calls)
{
    double value = 0;
    const double start = MPI_Wtime();

    for (int turn = 0; turn < ROUNDS; turn++) {
        if (turn % 2 == rank)
            calls->send(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD);
        else
            calls->recv(&value, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return 1e6 * (MPI_Wtime() - start) / ROUNDS;
}

static double allreduce(const struct calls *calls)
{
    double value = 1, sum;
    const double start = MPI_Wtime();

    for (int turn = 0; turn < ROUNDS; turn++)
        calls->allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return 1e6 * (MPI_Wtime() - start) / ROUNDS;
}

int main(int argc, char **argv)
{
    double (*batch)(const struct calls *) = strcmp(argv[1], "allreduce") ? ping_pong : allreduce;
    double bare[BATCHES], ratio[BATCHES];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    void *mpi = dlopen(argv[2], RTLD_NOW | RTLD_NOLOAD);
    const struct calls direct = { dlsym(mpi, "PMPI_Send"), dlsym(mpi, "PMPI_Recv"),
                                  dlsym(mpi, "PMPI_Allreduce") };
    const struct calls monitored = { MPI_Send, MPI_Recv, MPI_Allreduce };

    for (int i = 0; i < BATCHES; i++) {
        bare[i] = batch(&direct);
        ratio[i] = batch(&monitored) / bare[i];
    }
    if (rank == 0)
        printf("%.4f %.4f\n", median(bare, BATCHES), median(ratio, BATCHES));
    return MPI_Finalize();
}
