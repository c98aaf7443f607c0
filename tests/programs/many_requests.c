/*
 * usage: many_requests COUNT each|all
 * On one rank, has so many receives of 4 B outstanding, and waits for each or for all at once.
 * Prints its peak memory and its peak address space, in KiB.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long status_field(const char *name)
{
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    long value = 0;

    while (fgets(line, sizeof line, status))
        if (strncmp(line, name, strlen(name)) == 0)
            value = strtol(line + strlen(name), NULL, 10);
    fclose(status);
    return value;
}

int main(int argc, char **argv)
{
    const int count = (int)strtol(argv[1], NULL, 10);
    MPI_Request *requests = calloc(count, sizeof(MPI_Request));
    int *words = calloc(count, sizeof *words);

    MPI_Init(&argc, &argv);
    for (int i = 0; i < count; i++)
        MPI_Irecv(&words[i], 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &requests[i]);
    for (int i = 0; i < count; i++)
        MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    if (strcmp(argv[2], "all") == 0)
        MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    else
        for (int i = 0; i < count; i++)
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    printf("%ld %ld\n", status_field("VmHWM:"), status_field("VmPeak:"));
    free(requests);
    free(words);
    return MPI_Finalize();
}
