/* An MPI that the probe has no back end for. Its one call shows the arguments that reach it. */
#include <stdio.h>

#include "tests/foreign/mpi.h"

#ifndef VERSION
#define VERSION "Homemade MPI 0.1"
#endif

#pragma weak MPI_Init = PMPI_Init
#pragma weak MPI_Sendrecv = PMPI_Sendrecv

int PMPI_Get_library_version(char *text, int *length)
{
    *length = sprintf(text, VERSION);
    return 0;
}

int PMPI_Init(int *argc, char ***argv)
{
    return !(argc && argv);
}

int PMPI_Sendrecv(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,
                  long k, long l)
{
    printf("%ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %ld\n", a, b, c, d, e, f, g, h, i, j, k, l);
    return 7;
}
