/* Sends 100 bytes to itself through a library of MPICH's ABI, which it loads as Julia or ctypes do.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <string.h>

#define CALL(name) ((__typeof__(name) *)dlsym(library, #name))

int main(int argc, char **argv)
{
    const int is_global = strcmp(argv[2], "global") == 0;
    void *library = dlopen(argv[1], RTLD_NOW | (is_global ? RTLD_GLOBAL : RTLD_LOCAL));
    char data[100] = "";

    if (is_global)
        library = RTLD_DEFAULT;
    __typeof__(MPI_Sendrecv_replace) *exchange = CALL(MPI_Sendrecv_replace);
    CALL(MPI_Init)(&argc, &argv);
    exchange(data, 60, MPI_BYTE, 0, 0, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    (is_global ? CALL(PMPI_Sendrecv_replace) : exchange)(data, 40, MPI_BYTE, 0, 0, 0, 0,
                                                         MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return CALL(MPI_Finalize)();
}
