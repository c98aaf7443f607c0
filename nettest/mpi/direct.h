/* The MPI calls in the timed loops. They bypass the probe, which costs time even while paused. */
#pragma once

#include <mpi.h>

/* clang-format off */
#define DIRECT_CALLS(X) \
    X(Send) X(Isend) X(Irecv) X(Waitall) X(Sendrecv) X(Get) X(Put) X(Win_flush) \
    X(Barrier) X(Allreduce) X(Alltoall)
/* clang-format on */

#define DIRECT_FIELD(name) __typeof__(&MPI_##name) name; /* NOLINT(bugprone-macro-parentheses) */
struct direct_calls {
    DIRECT_CALLS(DIRECT_FIELD)
};

/* A request that one of these starts must be completed by one of these. */
extern struct direct_calls direct;

void direct_bind(void);
