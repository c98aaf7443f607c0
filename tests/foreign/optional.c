/* A program that uses MPI only where it is there. */
#include <stdio.h>

int MPI_Init(int *argc, char ***argv) __attribute__((weak));

int main(int argc, char **argv)
{
    puts(MPI_Init ? "with MPI" : "without MPI");
    return MPI_Init ? MPI_Init(&argc, &argv) : 0;
}
