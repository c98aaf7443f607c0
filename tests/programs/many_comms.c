/*
 * usage: many_comms keep|free COUNT
 * Makes so many communicators, sends 8 bytes on each, and prints the KiB of its dump and heap.
 */
#include <glob.h>
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static long dump_bytes(void)
{
    struct stat status = { 0 };
    char pattern[4096];
    glob_t found;

    snprintf(pattern, sizeof pattern, "%s/*.mpi", getenv("MPIACCT_DUMP_DIR"));
    if (glob(pattern, 0, NULL, &found) == 0)
        stat(found.gl_pathv[0], &status);
    return status.st_size;
}

int main(int argc, char **argv)
{
    double out = 0, in;
    MPI_Comm comm;

    MPI_Init(&argc, &argv);
    for (long i = strtol(argv[2], NULL, 10); i > 0; i--) {
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        MPI_Sendrecv(&out, 1, MPI_DOUBLE, 0, 0, &in, 1, MPI_DOUBLE, 0, 0, comm, MPI_STATUS_IGNORE);
        if (strcmp(argv[1], "free") == 0)
            MPI_Comm_free(&comm);
    }
    const struct mallinfo2 heap = mallinfo2();
    printf("%ld %zu\n", dump_bytes() >> 10, (heap.uordblks + heap.hblkhd) >> 10);
    return MPI_Finalize();
}
