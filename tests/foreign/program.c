/* Calls twice, since the first call through the probe binds it and the second only jumps. */
#include "tests/foreign/mpi.h"

int main(int argc, char **argv)
{
    const int first = MPI_Sendrecv(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);

    return first + MPI_Init(&argc, &argv) + MPI_Sendrecv(12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
}
