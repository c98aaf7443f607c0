/* Rank 0 sends 1 MiB twice, and then 2 MiB, from one address: a miss, a hit, and a miss that
 * merges. */
#include <mpi.h>

enum { MIB = 1 << 20 };

int main(int argc, char **argv)
{
    static char buffer[2 * MIB];
    const int sizes[] = { MIB, MIB, 2 * MIB };
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 3; i++) {
        if (rank == 0)
            MPI_Send(buffer, sizes[i], MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        if (rank == 1)
            MPI_Recv(buffer, sizes[i], MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return MPI_Finalize();
}
