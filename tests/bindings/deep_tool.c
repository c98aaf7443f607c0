/* A tool of Darshan's kind: it defines the PMPI_ name too, and makes calls of its own at the end.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

static void report(void)
{
    int rank, ranks;

    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Allreduce(&(int){ 1 }, &ranks, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("the tool saw %d ranks\n", ranks);
}

int PMPI_Finalize(void)
{
    int (*next)(void) = dlsym(RTLD_NEXT, "PMPI_Finalize");

    report();
    return next();
}

int MPI_Finalize(void) __attribute__((alias("PMPI_Finalize")));
