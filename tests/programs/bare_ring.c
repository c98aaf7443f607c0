/* The pattern of ring-latency with nothing around it. Prints its mean in usec. */
#include <mpi.h>
#include <stdio.h>

enum { WARMUP = 200, ITERATIONS = 200 };

int main(int argc, char **argv)
{
    int rank, size, rings = 0;
    double in[2], out[2] = { 0 }, timed = 0, elapsed = 0;
    MPI_Request requests[4];

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    int left = (rank + size - 1) % size, right = (rank + 1) % size;

    for (double begun = MPI_Wtime(); elapsed < 1; rings++) {
        for (int i = -WARMUP; i < ITERATIONS; i++) {
            if (i == 0)
                timed -= MPI_Wtime();
            MPI_Irecv(&in[0], 1, MPI_DOUBLE, left, 1, MPI_COMM_WORLD, &requests[0]);
            MPI_Irecv(&in[1], 1, MPI_DOUBLE, right, 0, MPI_COMM_WORLD, &requests[1]);
            MPI_Isend(&out[0], 1, MPI_DOUBLE, left, 0, MPI_COMM_WORLD, &requests[2]);
            MPI_Isend(&out[1], 1, MPI_DOUBLE, right, 1, MPI_COMM_WORLD, &requests[3]);
            MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
        }
        timed += MPI_Wtime();
        elapsed = MPI_Wtime() - begun;
        MPI_Allreduce(MPI_IN_PLACE, &elapsed, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    if (rank == 0)
        printf("%.4f\n", 1e6 * timed / (2.0 * ITERATIONS * rings));
    MPI_Finalize();
    return 0;
}
