#include "probe/mpi/volume.h"

enum role { ROLE_ROOT, ROLE_LEAF, ROLE_BYSTANDER };

static enum role role_of(const struct shape *shape, int root)
{
    if (!shape->inter)
        return root == shape->rank ? ROLE_ROOT : ROLE_LEAF;
    return root == MPI_ROOT ? ROLE_ROOT : root == MPI_PROC_NULL ? ROLE_BYSTANDER : ROLE_LEAF;
}

static MPI_Count count_at(const struct blocks *blocks, int index)
{
    if (blocks->count_size == 0)
        return blocks->count;
    if (blocks->count_size == sizeof(int))
        return ((const int *)blocks->counts)[index];
    return ((const MPI_Count *)blocks->counts)[index];
}

static uint64_t block_bytes(const struct blocks *blocks, int index)
{
    const MPI_Count count = count_at(blocks, index);

    return count > 0 ? bytes_of(count, blocks->types ? blocks->types[index] : blocks->type) : 0;
}

static uint64_t all_bytes(const struct blocks *blocks, int count)
{
    uint64_t sum = 0;

    if (blocks->count_size == 0)
        return bytes_of(blocks->count * count, blocks->type);
    for (int i = 0; i < count; i++)
        sum += blocks->types ? block_bytes(blocks, i) : (uint64_t)count_at(blocks, i);
    return blocks->types ? sum : bytes_of((MPI_Count)sum, blocks->type);
}

/* The block that stays on this rank; between two groups, none does. */
static uint64_t own_bytes(const struct shape *shape, const struct blocks *blocks)
{
    return shape->inter ? 0 : block_bytes(blocks, shape->rank);
}

static struct volume reversed(struct volume volume)
{
    return (struct volume){ volume.received, volume.sent, volume.logical, volume.rooted };
}

struct volume volume_bcast(const struct comm *comm, MPI_Count count, MPI_Datatype type, int root)
{
    const enum role role = role_of(comm->shape, root);

    if (role == ROLE_BYSTANDER)
        return NO_VOLUME;

    const uint64_t bytes = bytes_of(count, type);
    if (role == ROLE_LEAF)
        return (struct volume){ .received = bytes };
    return (struct volume){ bytes, 0, bytes * others_in(comm->shape), true };
}

struct volume volume_reduce(const struct comm *comm, MPI_Count count, MPI_Datatype type, int root)
{
    struct volume volume = reversed(volume_bcast(comm, count, type, root));

    if (volume.rooted && !comm->shape->inter)
        volume.sent = volume.received;
    return volume;
}

struct volume volume_scatter(const struct comm *comm, const struct blocks *out,
                             const struct blocks *in, int root)
{
    const enum role role = role_of(comm->shape, root);

    if (role == ROLE_BYSTANDER)
        return NO_VOLUME;
    if (role == ROLE_LEAF)
        return (struct volume){ .received = block_bytes(in, 0) };

    const uint64_t all = all_bytes(out, comm->shape->peers), own = own_bytes(comm->shape, out);
    return (struct volume){ all, own, all - own, true };
}

struct volume volume_gather(const struct comm *comm, const struct blocks *out,
                            const struct blocks *in, int root)
{
    return reversed(volume_scatter(comm, in, out, root));
}

struct volume volume_allgather(const struct comm *comm, const struct blocks *out,
                               const struct blocks *in)
{
    const struct shape *shape = comm->shape;
    const uint64_t own = shape->inter ? block_bytes(out, 0) : own_bytes(shape, in);

    return (struct volume){ own, all_bytes(in, shape->peers), own * others_in(shape), false };
}

struct volume volume_alltoall(const struct comm *comm, const struct blocks *out,
                              const struct blocks *in)
{
    const struct shape *shape = comm->shape;
    const struct blocks *source = out->buffer == MPI_IN_PLACE ? in : out;
    const uint64_t sent = all_bytes(source, shape->peers);

    return (struct volume){ sent, all_bytes(in, shape->peers), sent - own_bytes(shape, source),
                            false };
}

struct volume volume_reduce_scatter(const struct comm *comm, const struct blocks *in)
{
    const struct shape *shape = comm->shape;
    const uint64_t all = all_bytes(in, shape->size);

    return (struct volume){ all, block_bytes(in, shape->rank), all - own_bytes(shape, in), false };
}

struct volume volume_scan(const struct comm *comm, MPI_Count count, MPI_Datatype type,
                          bool inclusive)
{
    const struct shape *shape = comm->shape;
    const uint64_t bytes = bytes_of(count, type), later = (uint64_t)(shape->size - 1 - shape->rank);

    return (struct volume){ bytes, inclusive || shape->rank > 0 ? bytes : 0, bytes * later, false };
}

struct volume volume_neighbor_alltoall(const struct comm *comm, const struct blocks *out,
                                       const struct blocks *in)
{
    const struct neighbors *neighbors = shape_neighbors(comm->shape, comm->handle);
    struct volume volume = { 0 };

    for (int i = 0; neighbors && i < neighbors->sources; i++)
        if (neighbors->ranks[i] != MPI_PROC_NULL)
            volume.received += block_bytes(in, i);
    for (int i = 0; neighbors && i < neighbors->destinations; i++) {
        const int rank = neighbors->ranks[neighbors->sources + i];
        const uint64_t bytes = rank == MPI_PROC_NULL ? 0 : block_bytes(out, i);
        volume.sent += bytes;
        volume.logical += rank == comm->shape->rank ? 0 : bytes;
    }
    return volume;
}

/* It hands in one block, however many neighbours get it. */
struct volume volume_neighbor_allgather(const struct comm *comm, const struct blocks *out,
                                        const struct blocks *in)
{
    struct volume volume = volume_neighbor_alltoall(comm, out, in);

    if (volume.sent > 0)
        volume.sent = block_bytes(out, 0);
    return volume;
}
