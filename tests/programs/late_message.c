/* On two ranks: rank 0 waits half a second for a message on "late", and none for one on "early". */
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Comm comms[2];
    MPI_Request requests[2];
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int late = 0; late < 2; late++) {
        MPI_Comm_dup(MPI_COMM_WORLD, &comms[late]);
        MPI_Comm_set_name(comms[late], late ? "late" : "early");
        if (rank == 0)
            MPI_Irecv(NULL, 0, MPI_BYTE, 1, 0, comms[late], &requests[late]);
    }
    if (rank == 0) {
        MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    } else {
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, comms[0]);
        MPI_Recv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        usleep(500000);
        MPI_Send(NULL, 0, MPI_BYTE, 0, 0, comms[1]);
    }
    return MPI_Finalize();
}
