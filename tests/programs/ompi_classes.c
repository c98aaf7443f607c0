/*
 * Every collective twice, each on a communicator named after it: blocking, and then non-blocking.
 * Counts differ from rank to rank wherever the collective allows. For up to MAX_RANKS ranks.
 */
#include <mpi.h>

enum { MAX_RANKS = 8, COUNT = 10, ROOM = 64, ROOT = 1 };

static int out[MAX_RANKS * ROOM], in[MAX_RANKS * ROOM];

/* None is freed, since Open MPI's monitoring would forget it. */
static MPI_Comm named(MPI_Comm model, const char *name)
{
    MPI_Comm comm;

    MPI_Comm_dup(model, &comm);
    MPI_Comm_set_name(comm, name);
    return comm;
}

#define BOTH(model, blocking, nonblocking, ...)                                                    \
    do {                                                                                           \
        MPI_Request request;                                                                       \
        MPI_##blocking(__VA_ARGS__, named(model, #blocking));                                      \
        MPI_##nonblocking(__VA_ARGS__, named(model, #nonblocking), &request);                      \
        MPI_Wait(&request, MPI_STATUS_IGNORE);                                                     \
    } while (0)

int main(int argc, char **argv)
{
    int rank, size, periodic = 1;
    int counts[MAX_RANKS], own[MAX_RANKS], offsets[MAX_RANKS], byte_offsets[MAX_RANKS];
    MPI_Aint addresses[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    MPI_Comm world = MPI_COMM_WORLD, ring;
    MPI_Request barrier;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    MPI_Cart_create(world, 1, &size, &periodic, 0, &ring);
    for (int peer = 0; peer < size; peer++) {
        counts[peer] = COUNT + peer;
        own[peer] = COUNT + rank;
        offsets[peer] = peer * ROOM;
        addresses[peer] = byte_offsets[peer] = offsets[peer] * (int)sizeof(int);
        types[peer] = MPI_INT;
    }
    int mine = COUNT + rank;
    int beside[] = { counts[(rank + size - 1) % size], counts[(rank + 1) % size] };

    MPI_Barrier(named(world, "Barrier"));
    MPI_Ibarrier(named(world, "Ibarrier"), &barrier);
    MPI_Wait(&barrier, MPI_STATUS_IGNORE);
    BOTH(world, Bcast, Ibcast, out, COUNT, MPI_INT, ROOT);
    BOTH(world, Scatter, Iscatter, out, COUNT, MPI_INT, in, COUNT, MPI_INT, ROOT);
    BOTH(world, Scatterv, Iscatterv, out, counts, offsets, MPI_INT, in, mine, MPI_INT, ROOT);
    BOTH(world, Gather, Igather, out, COUNT, MPI_INT, in, COUNT, MPI_INT, ROOT);
    BOTH(world, Gatherv, Igatherv, out, mine, MPI_INT, in, counts, offsets, MPI_INT, ROOT);
    BOTH(world, Reduce, Ireduce, out, in, COUNT, MPI_INT, MPI_SUM, ROOT);
    BOTH(world, Allreduce, Iallreduce, out, in, COUNT, MPI_INT, MPI_SUM);
    BOTH(world, Allgather, Iallgather, out, COUNT, MPI_INT, in, COUNT, MPI_INT);
    BOTH(world, Allgatherv, Iallgatherv, out, mine, MPI_INT, in, counts, offsets, MPI_INT);
    BOTH(world, Alltoall, Ialltoall, out, COUNT, MPI_INT, in, COUNT, MPI_INT);
    BOTH(world, Alltoallv, Ialltoallv, out, counts, offsets, MPI_INT, in, own, offsets, MPI_INT);
    BOTH(world, Alltoallw, Ialltoallw, out, counts, byte_offsets, types, in, own, byte_offsets,
         types);
    BOTH(world, Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_INT, MPI_SUM);
    BOTH(world, Reduce_scatter_block, Ireduce_scatter_block, out, in, COUNT, MPI_INT, MPI_SUM);
    BOTH(world, Scan, Iscan, out, in, COUNT, MPI_INT, MPI_SUM);
    BOTH(world, Exscan, Iexscan, out, in, COUNT, MPI_INT, MPI_SUM);
    BOTH(ring, Neighbor_allgather, Ineighbor_allgather, out, COUNT, MPI_INT, in, COUNT, MPI_INT);
    BOTH(ring, Neighbor_allgatherv, Ineighbor_allgatherv, out, mine, MPI_INT, in, beside, offsets,
         MPI_INT);
    BOTH(ring, Neighbor_alltoall, Ineighbor_alltoall, out, COUNT, MPI_INT, in, COUNT, MPI_INT);
    BOTH(ring, Neighbor_alltoallv, Ineighbor_alltoallv, out, own, offsets, MPI_INT, in, beside,
         offsets, MPI_INT);
    BOTH(ring, Neighbor_alltoallw, Ineighbor_alltoallw, out, own, addresses, types, in, beside,
         addresses, types);
    MPI_Finalize();
    return 0;
}
