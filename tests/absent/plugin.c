/* A library that uses MPI only where it finds one, for seeker.c to load. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int MPI_Init(int *argc, char ***argv) __attribute__((weak));

void report(void)
{
    printf("weak %d, default %d\n", MPI_Init != NULL, dlsym(RTLD_DEFAULT, "MPI_Init") != NULL);
}
