/*
 * What a collective moves, from the arguments that are significant on this rank and no others.
 * The library has not yet checked them. MPI_IN_PLACE changes no figure.
 */
#pragma once

#include "probe/mpi/call.h"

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

/* The ranks other than this one that a collective reaches. */
static inline uint64_t others_in(const struct shape *shape)
{
    return (uint64_t)(shape->inter ? shape->peers : shape->size - 1);
}

enum role { ROLE_ROOT, ROLE_LEAF, ROLE_BYSTANDER };

static inline enum role role_of(const struct shape *shape, int root)
{
    if (!shape->inter)
        return root == shape->rank ? ROLE_ROOT : ROLE_LEAF;
    return root == MPI_ROOT ? ROLE_ROOT : root == MPI_PROC_NULL ? ROLE_BYSTANDER : ROLE_LEAF;
}

static inline MPI_Count count_at(const struct blocks *blocks, int index)
{
    if (blocks->count_size == 0)
        return blocks->count;
    if (!blocks->counts) /* which the library will refuse */
        return 0;
    if (blocks->count_size == sizeof(int))
        return ((const int *)blocks->counts)[index];
    return ((const MPI_Count *)blocks->counts)[index];
}

static inline uint64_t block_bytes(struct call *call, const struct blocks *blocks, int index)
{
    const MPI_Count count = count_at(blocks, index);

    return count > 0 ? bytes_of(call, count, blocks->types ? blocks->types[index] : blocks->type)
                     : 0;
}

static inline uint64_t all_bytes(struct call *call, const struct blocks *blocks, int count)
{
    uint64_t sum = 0;

    if (blocks->count_size == 0)
        return count > 0 ? (uint64_t)count * bytes_of(call, blocks->count, blocks->type) : 0;
    for (int i = 0; i < count; i++)
        sum += blocks->types ? block_bytes(call, blocks, i) : (uint64_t)count_at(blocks, i);
    return blocks->types ? sum : bytes_of(call, (MPI_Count)sum, blocks->type);
}

/* The block that stays on this rank; between two groups, none does. */
static inline uint64_t own_bytes(struct call *call, const struct blocks *blocks)
{
    return call->shape->inter ? 0 : block_bytes(call, blocks, call->shape->rank);
}

static inline struct volume reversed(struct volume volume)
{
    return (struct volume){ volume.received, volume.sent, volume.logical, volume.rooted };
}

static inline struct volume volume_bcast(struct call *call, MPI_Count count, MPI_Datatype type,
                                         int root)
{
    const enum role role = role_of(call->shape, root);

    if (role == ROLE_BYSTANDER)
        return NO_VOLUME;

    const uint64_t bytes = bytes_of(call, count, type);
    if (role == ROLE_LEAF)
        return (struct volume){ .received = bytes };
    return (struct volume){ bytes, 0, bytes * others_in(call->shape), true };
}

static inline struct volume volume_reduce(struct call *call, MPI_Count count, MPI_Datatype type,
                                          int root)
{
    struct volume volume = reversed(volume_bcast(call, count, type, root));

    if (volume.rooted && !call->shape->inter)
        volume.sent = volume.received;
    return volume;
}

static inline struct volume volume_scatter(struct call *call, const struct blocks *out,
                                           const struct blocks *in, int root)
{
    const enum role role = role_of(call->shape, root);

    if (role == ROLE_BYSTANDER)
        return NO_VOLUME;
    if (role == ROLE_LEAF)
        return (struct volume){ .received = block_bytes(call, in, 0) };

    const uint64_t all = all_bytes(call, out, call->shape->peers), own = own_bytes(call, out);
    return (struct volume){ all, own, all - own, true };
}

static inline struct volume volume_gather(struct call *call, const struct blocks *out,
                                          const struct blocks *in, int root)
{
    return reversed(volume_scatter(call, in, out, root));
}

static inline struct volume volume_allgather(struct call *call, const struct blocks *out,
                                             const struct blocks *in)
{
    const struct shape *shape = call->shape;
    const uint64_t own = shape->inter ? block_bytes(call, out, 0) : own_bytes(call, in);

    return (struct volume){ own, all_bytes(call, in, shape->peers), own * others_in(shape), false };
}

static inline struct volume volume_alltoall(struct call *call, const struct blocks *out,
                                            const struct blocks *in)
{
    const struct shape *shape = call->shape;
    const struct blocks *source = out->buffer == MPI_IN_PLACE ? in : out;
    const uint64_t sent = all_bytes(call, source, shape->peers);

    return (struct volume){ sent, all_bytes(call, in, shape->peers), sent - own_bytes(call, source),
                            false };
}

static inline struct volume volume_reduce_scatter(struct call *call, const struct blocks *in)
{
    const struct shape *shape = call->shape;
    const uint64_t all = all_bytes(call, in, shape->size);

    return (struct volume){ all, block_bytes(call, in, shape->rank), all - own_bytes(call, in),
                            false };
}

static inline struct volume volume_scan(struct call *call, MPI_Count count, MPI_Datatype type,
                                        bool inclusive)
{
    const struct shape *shape = call->shape;
    const uint64_t bytes = bytes_of(call, count, type),
                   later = (uint64_t)(shape->size - 1 - shape->rank);

    return (struct volume){ bytes, inclusive || shape->rank > 0 ? bytes : 0, bytes * later, false };
}

static inline struct volume volume_neighbor_alltoall(struct call *call, MPI_Comm comm,
                                                     const struct blocks *out,
                                                     const struct blocks *in)
{
    const struct neighbors *neighbors = shape_neighbors(call->shape, comm);
    struct volume volume = { 0 };

    for (int i = 0; neighbors && i < neighbors->sources; i++)
        if (neighbors->ranks[i] != MPI_PROC_NULL)
            volume.received += block_bytes(call, in, i);
    for (int i = 0; neighbors && i < neighbors->destinations; i++) {
        const int rank = neighbors->ranks[neighbors->sources + i];
        const uint64_t bytes = rank == MPI_PROC_NULL ? 0 : block_bytes(call, out, i);
        volume.sent += bytes;
        volume.logical += rank == call->shape->rank ? 0 : bytes;
    }
    return volume;
}

/* It hands in one block, however many neighbours get it. */
static inline struct volume volume_neighbor_allgather(struct call *call, MPI_Comm comm,
                                                      const struct blocks *out,
                                                      const struct blocks *in)
{
    struct volume volume = volume_neighbor_alltoall(call, comm, out, in);

    if (volume.sent > 0)
        volume.sent = block_bytes(call, out, 0);
    return volume;
}

static inline struct volume volume_allreduce(struct call *call, MPI_Count count, MPI_Datatype type)
{
    const uint64_t bytes = bytes_of(call, count, type);

    return (struct volume){ bytes, bytes, bytes * others_in(call->shape), false };
}
