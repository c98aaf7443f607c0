/*
 * hangs CASE: never ends by itself. Each rank writes its process id to the file "pid.RANK" just
 * before it takes its final place.
 */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int rank, size, word;

static void announce(void)
{
    char name[32];

    snprintf(name, sizeof name, "pid.%d", rank);
    FILE *file = fopen(name, "w");
    fprintf(file, "%d\n", getpid());
    fclose(file);
}

/* Rank 0 waits for 1 and 2, 1 for 0, 2 for 3 in a barrier, and 3 for the rest in MPI_Finalize. */
static void tangle(void)
{
    MPI_Request requests[3] = { MPI_REQUEST_NULL, MPI_REQUEST_NULL, MPI_REQUEST_NULL };
    MPI_Comm pair;
    int words[2];

    /* In reverse order, so that a rank in a pair is not the world's. */
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, -rank, &pair);
    MPI_Comm_set_name(pair, "pair");
    MPI_Barrier(pair);
    announce();
    if (rank == 0) {
        MPI_Irecv(&words[0], 1, MPI_INT, 1, 5, MPI_COMM_WORLD, &requests[0]);
        MPI_Irecv(&words[1], 1, MPI_INT, 2, 6, MPI_COMM_WORLD, &requests[2]);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    } else if (rank == 1) {
        MPI_Ssend(&word, 1, MPI_INT, 1, 9, pair);
    } else if (rank == 2) {
        MPI_Ibarrier(pair, requests);
        MPI_Wait(requests, MPI_STATUS_IGNORE);
    }
}

/* At any moment each rank is likely to be waiting for the one before it. */
static void ring(void)
{
    announce();
    if (rank == 0)
        MPI_Send(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    for (;;) {
        MPI_Recv(&word, 1, MPI_INT, (rank + size - 1) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(&word, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    }
}

/* Rank 0 computes, 1 waits for anyone, and the rest for those two. */
static void late(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    announce();
    while (rank == 0)
        sleep(1);
    if (rank == 1)
        MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* An exchange that ends, and then one that is healthy but slow; or in which both only receive. */
static void exchanges(bool sends_again)
{
    static char out[64 << 20], in[sizeof out];
    MPI_Request request;

    MPI_Isend(out, 1 << 20, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
    MPI_Sendrecv(NULL, 0, MPI_CHAR, MPI_PROC_NULL, 0, in, sizeof in, MPI_CHAR, 1 - rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (sends_again)
        MPI_Isend(out, sizeof out, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, &request);
    announce();
    MPI_Recv(in, sizeof in, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    pause();
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (strcmp(argv[1], "tangle") == 0)
        tangle();
    else if (strcmp(argv[1], "ring") == 0)
        ring();
    else if (strcmp(argv[1], "late") == 0)
        late();
    else
        exchanges(strcmp(argv[1], "slow") == 0);
    return MPI_Finalize();
}
