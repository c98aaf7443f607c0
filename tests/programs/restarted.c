/* Rank 0 starts two buffered sends ten times each, before rank 1 receives any. */
#include <mpi.h>

enum { BYTES = 100000, STARTS = 10 };

static char message[BYTES], room[2 * STARTS * (BYTES + MPI_BSEND_OVERHEAD)];

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    void *attached;
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Buffer_attach(room, sizeof room);
    if (rank == 0) {
        MPI_Bsend_init(message, BYTES, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[0]);
        MPI_Bsend_init(message, BYTES / 2, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[1]);
        for (int i = 0; i < STARTS; i++) {
            if (i % 2) {
                MPI_Startall(2, requests);
            } else {
                MPI_Start(&requests[0]);
                MPI_Start(&requests[1]);
            }
            MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        }
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[1]);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; rank == 1 && i < 2 * STARTS; i++)
        MPI_Recv(message, BYTES, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    /* MPICH 4.2 hangs if this is left to MPI_Finalize. */
    MPI_Buffer_detach(&attached, &size);
    return MPI_Finalize();
}
