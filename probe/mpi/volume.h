/*
 * What a collective moves, from the arguments that are significant on this rank and no others.
 * MPI_IN_PLACE changes no figure.
 */
#pragma once

#include "probe/count/counters.h"
#include "probe/mpi/comms.h"

/* A buffer with one block for each rank or neighbour. */
struct blocks {
    const void *buffer;
    MPI_Count count;
    const void *counts; /* instead, unless count_size is 0 */
    size_t count_size;
    MPI_Datatype type;
    const MPI_Datatype *types; /* instead, unless NULL */
};

#define SAME_BLOCKS(data, each, of) (&(struct blocks){ data, .count = (each), .type = (of) })
#define VARIED_BLOCKS(data, each, of)                                                              \
    (&(struct blocks){ data, .counts = (each), .count_size = sizeof *(each), .type = (of) })
#define TYPED_BLOCKS(data, each, of)                                                               \
    (&(struct blocks){ data, .counts = (each), .count_size = sizeof *(each), .types = (of) })

#define NO_VOLUME ((struct volume){ 0 })

struct volume volume_bcast(const struct comm *comm, MPI_Count count, MPI_Datatype type, int root);
struct volume volume_reduce(const struct comm *comm, MPI_Count count, MPI_Datatype type, int root);
struct volume volume_scatter(const struct comm *comm, const struct blocks *out,
                             const struct blocks *in, int root);
struct volume volume_gather(const struct comm *comm, const struct blocks *out,
                            const struct blocks *in, int root);

struct volume volume_allgather(const struct comm *comm, const struct blocks *out,
                               const struct blocks *in);
struct volume volume_alltoall(const struct comm *comm, const struct blocks *out,
                              const struct blocks *in);
struct volume volume_reduce_scatter(const struct comm *comm, const struct blocks *in);
struct volume volume_scan(const struct comm *comm, MPI_Count count, MPI_Datatype type,
                          bool inclusive);

struct volume volume_neighbor_allgather(const struct comm *comm, const struct blocks *out,
                                        const struct blocks *in);
struct volume volume_neighbor_alltoall(const struct comm *comm, const struct blocks *out,
                                       const struct blocks *in);

/* The ranks other than this one that a collective reaches. */
static inline uint64_t others_in(const struct shape *shape)
{
    return (uint64_t)(shape->inter ? shape->peers : shape->size - 1);
}

static inline struct volume volume_allreduce(const struct comm *comm, MPI_Count count,
                                             MPI_Datatype type)
{
    const uint64_t bytes = bytes_of(count, type);

    return (struct volume){ bytes, bytes, bytes * others_in(comm->shape), false };
}
