/* A back end that shows that the shim has sent a call its way, for a processor without an MPI. */
#include <stdio.h>
#include <string.h>

#include "probe/shim/backend.h"
#include "tests/foreign/mpi.h"

static __typeof__(MPI_Sendrecv) *next;

static int sendrecv(long a, long b, long c, long d, long e, long f, long g, long h, long i, long j,
                    long k, long l)
{
    printf("wrapped ");
    return next(a, b, c, d, e, f, g, h, i, j, k, l);
}

static int start(struct backend *backend)
{
#ifdef NAME
    printf(NAME ": %s\n", backend->library);
#endif
    memcpy(backend->wrappers, backend->next, sizeof backend->wrappers);
    next = (__typeof__(next))backend->next[CALL_MPI_Sendrecv][ENTRY_PMPI];
    backend->wrappers[CALL_MPI_Sendrecv][ENTRY_MPI] = (function)sendrecv;
    return 0;
}

DEFINE_BACKEND(start);
