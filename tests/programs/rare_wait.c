/*
 * usage: rare_wait FAST_CALLS MILLISECONDS
 * On one rank, one MPI_Wait among very many fast ones takes so long. Prints the seconds that it
 * took.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int dawdle(void *microseconds, MPI_Status *status)
{
    return usleep(*(useconds_t *)microseconds);
}

static int release(void *state)
{
    return MPI_SUCCESS;
}

static int cancel(void *state, int completed)
{
    return MPI_SUCCESS;
}

static void wait_for_nothing(long calls)
{
    MPI_Request request = MPI_REQUEST_NULL;

    while (calls-- > 0)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    const long calls = strtol(argv[1], NULL, 10);
    useconds_t microseconds = 1000 * strtoul(argv[2], NULL, 10);
    MPI_Request request;

    MPI_Init(&argc, &argv);
    MPI_Grequest_start(dawdle, release, cancel, &microseconds, &request);
    MPI_Grequest_complete(request);
    wait_for_nothing(calls / 2);
    const double start = MPI_Wtime();
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    const double seconds = MPI_Wtime() - start;
    wait_for_nothing(calls / 2);
    printf("%.6f\n", seconds);
    return MPI_Finalize();
}
