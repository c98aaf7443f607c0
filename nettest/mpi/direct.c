#include "nettest/mpi/direct.h"

#include <dlfcn.h>
#include <stddef.h>

#include "common/launch.h"

struct direct_calls direct;

/* The probe may be absent, or have nothing behind it if MPI was loaded ahead of it. */
static void *past_probe(const char *name, void *linked)
{
    void *(*behind_probe)(const char *) = dlsym(RTLD_DEFAULT, PROBE_LOOKUP);
    void *found = behind_probe ? behind_probe(name) : NULL;

    return found ? found : linked;
}

void direct_bind(void)
{
#define BIND(name) direct.name = past_probe("MPI_" #name, (void *)MPI_##name);
    DIRECT_CALLS(BIND)
}
