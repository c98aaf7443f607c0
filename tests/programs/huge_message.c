/* Rank 0 sends rank 1 more bytes than an int holds: 2^31 + 8 of them. */
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const long bytes = (1L << 31) + 8;
    void *buffer = calloc(1, bytes);
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#if MPI_VERSION >= 4
    if (rank == 0)
        MPI_Send_c(buffer, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv_c(buffer, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#else
    if (rank == 0)
        MPI_Send(buffer, (int)(bytes / 8), MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    else
        MPI_Recv(buffer, (int)(bytes / 8), MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
    return MPI_Finalize();
}
