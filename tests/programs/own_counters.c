/* On three ranks: collectives around a pause, and what rank 0 reads of them through the header. */
#include <mpi.h>
#include <stdio.h>

#include "include/mpiacct.h"

static void communicate(void)
{
    static char out[100], in[300];

    MPI_Bcast(out, 100, MPI_BYTE, 0, MPI_COMM_WORLD);
    MPI_Gather(out, 10, MPI_BYTE, in, 10, MPI_BYTE, 0, MPI_COMM_WORLD);
    MPI_Allgather(out, 1, MPI_BYTE, in, 1, MPI_BYTE, MPI_COMM_WORLD);
    for (int i = 0; i < 5000; i++)
        MPI_Sendrecv(out, 2, MPI_BYTE, 0, 0, in, 2, MPI_BYTE, 0, 0, MPI_COMM_SELF,
                     MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    struct mpiacct_counters counters;
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    communicate();
    MPI_Pcontrol(0);
    communicate();
    MPI_Pcontrol(1);
    communicate();

    const int result = mpiacct_comm_counters(MPI_COMM_WORLD, &counters);
    if (rank == 0)
        printf("%d: %lu %lu, %lu %lu, %lu %lu\n", result, counters.one_to_all.count,
               counters.one_to_all.bytes, counters.all_to_one.count, counters.all_to_one.bytes,
               counters.all_to_all.count, counters.all_to_all.bytes);
    return MPI_Finalize();
}
