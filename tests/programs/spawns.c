/* One rank starts two more and sends each 100 bytes. It prints how that went. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    static char data[100];
    MPI_Comm other;

    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_get_parent(&other);
    if (other != MPI_COMM_NULL) {
        MPI_Recv(data, sizeof data, MPI_BYTE, 0, 0, other, MPI_STATUS_IGNORE);
    } else if (MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &other,
                              MPI_ERRCODES_IGNORE) == MPI_SUCCESS) {
        MPI_Send(data, sizeof data, MPI_BYTE, 0, 0, other);
        MPI_Send(data, sizeof data, MPI_BYTE, 1, 0, other);
        puts("spawned");
    } else {
        puts("this MPI cannot spawn");
        return MPI_Finalize();
    }
    MPI_Comm_disconnect(&other);
    return MPI_Finalize();
}
