/* Starts many persistent requests and waits for them. Prints the KiB of heap that this left in use.
 */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

enum { COUNT = 60000 };

static MPI_Request requests[COUNT];

static long heap_kib(void)
{
    const struct mallinfo2 heap = mallinfo2();

    return (long)((heap.uordblks + heap.hblkhd) >> 10);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int i = 0; i < COUNT; i++)
        MPI_Recv_init(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[i]);

    const long before = heap_kib();
    MPI_Startall(COUNT, requests);
    MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
    printf("%ld\n", heap_kib() - before);
    for (int i = 0; i < COUNT; i++)
        MPI_Request_free(&requests[i]);
    return MPI_Finalize();
}
