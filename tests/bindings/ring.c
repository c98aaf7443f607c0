/* Ten rounds of a ring and a sum, on a named communicator. Also compiled as C++. */
#include <mpi.h>

int main(int argc, char **argv)
{
    static int out[25], in[100];
    int rank, size;
    MPI_Comm ring;
    MPI_Request request;

    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &ring);
    MPI_Comm_set_name(ring, "ring");
    MPI_Comm_rank(ring, &rank);
    MPI_Comm_size(ring, &size);
    for (int round = 0; round < 10; round++) {
        MPI_Irecv(in, 100, MPI_INT, (rank + size - 1) % size, 0, ring, &request);
        MPI_Send(out, 25, MPI_INT, (rank + 1) % size, 0, ring);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Allreduce(MPI_IN_PLACE, in, 3, MPI_INT, MPI_SUM, ring);
    }
    MPI_Comm_free(&ring);
    return MPI_Finalize();
}
