/*
 * The simulated network of clock.h, under MPI: a call that waits for other ranks has one delay, and
 * bytes take their time at the rank that sends them to another. With DIE_AT_ALLTOALL set, the
 * first MPI_Alltoall kills its caller. With SAY_CALLER set, MPI_Waitall names the file that called
 * it, and the level of thread support.
 */
#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "tests/nettest/clock.h"

int MPI_Isend(const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request)
{
    simulate_bytes(count);
    return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Put(const void *buffer, int count, MPI_Datatype type, int to, MPI_Aint offset,
            int target_count, MPI_Datatype target_type, MPI_Win window)
{
    simulate_bytes(count);
    return PMPI_Put(buffer, count, type, to, offset, target_count, target_type, window);
}

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status *statuses)
{
    Dl_info caller;
    int level;

    if (getenv("SAY_CALLER") && dladdr(__builtin_return_address(0), &caller)) {
        PMPI_Query_thread(&level);
        fprintf(stderr, "with threads: %s; called by %s\n",
                level == MPI_THREAD_SINGLE ? "no" : "yes", caller.dli_fname);
    }
    simulate_delay();
    return PMPI_Waitall(count, requests, statuses);
}

int MPI_Win_flush(int target, MPI_Win window)
{
    simulate_delay();
    return PMPI_Win_flush(target, window);
}

int MPI_Barrier(MPI_Comm comm)
{
    simulate_delay();
    return PMPI_Barrier(comm);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status)
{
    simulate_delay();
    return PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type, from, in_tag,
                         comm, status);
}

int MPI_Allreduce(const void *out, void *in, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    simulate_delay();
    return PMPI_Allreduce(out, in, count, type, op, comm);
}

int MPI_Alltoall(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                 MPI_Datatype in_type, MPI_Comm comm)
{
    int size;

    PMPI_Comm_size(comm, &size);
    if (getenv("DIE_AT_ALLTOALL"))
        raise(SIGKILL);
    simulate_delay();
    simulate_bytes((size_t)out_count * (size - 1));
    return PMPI_Alltoall(out, out_count, out_type, in, in_count, in_type, comm);
}
