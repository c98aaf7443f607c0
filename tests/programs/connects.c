/* On 2 ranks, one connects to the other and sends it 40 B. Prints "connected" or "no ports". */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    char port[MPI_MAX_PORT_NAME] = "";
    int rank, words[10] = { 0 };
    MPI_Comm link;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    if (rank == 0 && MPI_Open_port(MPI_INFO_NULL, port) != MPI_SUCCESS) {
        port[0] = '\0';
        puts("no ports");
    }
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, MPI_COMM_WORLD);
    if (!port[0])
        return MPI_Finalize();
    if (rank == 0) {
        MPI_Comm_accept(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
        MPI_Recv(words, 10, MPI_INT, 0, 0, link, MPI_STATUS_IGNORE);
        puts("connected");
    } else {
        MPI_Comm_connect(port, MPI_INFO_NULL, 0, MPI_COMM_SELF, &link);
        MPI_Send(words, 10, MPI_INT, 0, 0, link);
    }
    MPI_Comm_disconnect(&link);
    return MPI_Finalize();
}
