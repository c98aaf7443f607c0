/* A broadcast of 100 bytes before and after children that exit, call MPI and run a program. */
#include <mpi.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    static char data[100];
    int failed = 0, status;

    MPI_Init(&argc, &argv);
    MPI_Bcast(data, sizeof data, MPI_BYTE, 0, MPI_COMM_WORLD);
    for (int child = 0; child < 3; child++) {
        if (fork() == 0) {
            if (child == 1)
                MPI_Send(data, sizeof data, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
            if (child == 2)
                execlp("true", "true", NULL);
            exit(0);
        }
        wait(&status);
        failed |= status;
    }
    MPI_Bcast(data, sizeof data, MPI_BYTE, 0, MPI_COMM_WORLD);
    return MPI_Finalize() || failed;
}
