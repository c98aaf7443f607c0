#include "nettest/mpi/direct.h"

#include <dlfcn.h>

#include "common/launch.h"

struct direct_calls direct;

void direct_bind(void)
{
    void *(*behind_probe)(const char *) = dlsym(RTLD_DEFAULT, PROBE_LOOKUP);

#define BIND(name) direct.name = behind_probe ? behind_probe("MPI_" #name) : (void *)MPI_##name;
    DIRECT_CALLS(BIND)
}
