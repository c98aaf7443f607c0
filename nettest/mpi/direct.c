#include "nettest/mpi/direct.h"

#include <dlfcn.h>
#include <stddef.h>

#include "common/launch.h"

struct direct_calls direct;

/*
 * Returns the function behind the probe. Falls back to the linked one if there is no probe, or if
 * MPI precedes the probe in the lookup order.
 */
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
