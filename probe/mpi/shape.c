#include "probe/mpi/shape.h"

#include <errno.h>
#include <stdlib.h>

#include "common/hash.h"
#include "probe/count/store.h"

/*
 * Open MPI searches the whole world to translate one rank, so work is members times world size.
 * Up to the first limit every member looks at all the others. Past it they look at a sample, and
 * only the first member lists them, up to the second.
 */
#ifndef SHAPE_WORK_FOR_ALL
#define SHAPE_WORK_FOR_ALL (1 << 20)
#endif
enum { WORK_FOR_FIRST = 1 << 28, SAMPLES = 16 };

static MPI_Group world_group;
static int world_size;

void shapes_set_world(MPI_Group group, int size)
{
    world_size = size;
    POKE(world_group, group);
}

static uint32_t translate(MPI_Group group, int rank)
{
    int world_rank = MPI_UNDEFINED;

    library.Group_translate_ranks(group, 1, &rank, PEEK(world_group), &world_rank);
    if (world_rank != MPI_UNDEFINED)
        return (uint32_t)world_rank;
    store_flag(DUMP_OTHER_WORLD);
    return DUMP_PEER_OTHER;
}

uint32_t shape_translate(struct shape *shape, int peer)
{
    const int saved_errno = errno;
    const uint32_t rank = translate(shape->peer_group, peer);

    POKE(shape->world_ranks[peer], rank + SHAPE_BIAS);
    errno = saved_errno;
    return rank;
}

/* Returns the group's fingerprint, and adds its members to the list if that has room for any. */
static uint64_t survey(MPI_Group group, int size, bool sampled, struct member_list *members)
{
    const int step = sampled ? (size + SAMPLES - 1) / SAMPLES : 1;
    uint64_t fingerprint = (uint64_t)size;

    for (int rank = 0; rank < size; rank += members->ranks ? 1 : step) {
        const uint32_t world_rank = translate(group, rank);
        if (rank % step == 0)
            fingerprint = hash_add(fingerprint, world_rank);
        if (members->ranks && world_rank != DUMP_PEER_OTHER)
            members->ranks[members->count++] = world_rank;
    }
    return fingerprint;
}

static int rising(const void *left, const void *right)
{
    const uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;

    return (first > second) - (first < second);
}

static void list_world(struct member_list *members)
{
    members->ranks = malloc((size_t)world_size * sizeof *members->ranks);
    for (; members->ranks && members->count < (uint32_t)world_size; members->count++)
        members->ranks[members->count] = members->count;
}

static void survey_members(struct shape *shape, MPI_Comm comm, struct member_list *members)
{
    const uint64_t count = (uint64_t)shape->size + (shape->inter ? (uint64_t)shape->peers : 0);
    const uint64_t work = count * (uint64_t)world_size;
    const bool sampled = work > SHAPE_WORK_FOR_ALL;

    if (!sampled || (shape->rank == 0 && work <= WORK_FOR_FIRST))
        members->ranks = malloc(count * sizeof *members->ranks);
    shape->fingerprint = survey(shape->peer_group, shape->peers, sampled, members);
    if (shape->inter) {
        MPI_Group local;
        library.Comm_group(comm, &local);
        /* A sum, so that it is the same from both sides. */
        shape->fingerprint += survey(local, shape->size, sampled, members);
        library.Group_free(&local);
    }
    if (members->ranks)
        qsort(members->ranks, members->count, sizeof *members->ranks, rising);
}

struct shape *shape_create(MPI_Comm comm, struct member_list *members)
{
    struct shape found = { .is_world = comm == library.world, .users = 1 };
    int inter;

    *members = (struct member_list){ 0 };
    library.Comm_test_inter(comm, &inter);
    library.Comm_rank(comm, &found.rank);
    library.Comm_size(comm, &found.size);
    (inter ? library.Comm_remote_size : library.Comm_size)(comm, &found.peers);
    found.inter = inter;

    const size_t table_bytes = found.is_world ? 0 : (size_t)found.peers * sizeof(uint32_t);
    struct shape *shape = calloc(1, sizeof *shape + table_bytes);
    if (!shape)
        return NULL;
    *shape = found;
    (inter ? library.Comm_remote_group : library.Comm_group)(comm, &shape->peer_group);
    if (shape->is_world)
        list_world(members);
    else
        survey_members(shape, comm, members);
    return shape;
}

struct shape *shape_share(struct shape *shape)
{
    __atomic_fetch_add(&shape->users, 1, __ATOMIC_RELAXED);
    return shape;
}

void shape_release(struct shape *shape)
{
    if (__atomic_sub_fetch(&shape->users, 1, __ATOMIC_ACQ_REL) > 0)
        return;
    library.Group_free(&shape->peer_group);
    free(shape->neighbors);
    free(shape);
}

static struct neighbors *allocate_neighbors(int sources, int destinations)
{
    /* Twice the room, for weights that MPI_Dist_graph_neighbors may write. */
    const size_t count = 2 * ((size_t)sources + (size_t)destinations);
    struct neighbors *neighbors = calloc(1, sizeof *neighbors + count * sizeof(int));

    if (neighbors)
        *neighbors = (struct neighbors){ sources, destinations };
    return neighbors;
}

static struct neighbors *cartesian_neighbors(MPI_Comm comm)
{
    int dimensions;

    library.Cartdim_get(comm, &dimensions);
    struct neighbors *neighbors = allocate_neighbors(2 * dimensions, 2 * dimensions);
    for (int i = 0; neighbors && i < 2 * dimensions; i++) {
        int *pair = neighbors->ranks + 2 * i;
        library.Cart_shift(comm, i % dimensions, 1, &pair[0], &pair[1]);
    }
    return neighbors;
}

static struct neighbors *graph_neighbors(MPI_Comm comm, int rank)
{
    int count;

    library.Graph_neighbors_count(comm, rank, &count);
    struct neighbors *neighbors = allocate_neighbors(count, count);
    for (int side = 0; neighbors && side < 2; side++)
        library.Graph_neighbors(comm, rank, count, neighbors->ranks + side * count);
    return neighbors;
}

static struct neighbors *distributed_neighbors(MPI_Comm comm)
{
    int in, out, weighted;

    library.Dist_graph_neighbors_count(comm, &in, &out, &weighted);
    struct neighbors *neighbors = allocate_neighbors(in, out);
    if (neighbors) {
        int *ranks = neighbors->ranks, *weights = ranks + in + out;
        library.Dist_graph_neighbors(comm, in, ranks, weights, out, ranks + in, weights + in);
    }
    return neighbors;
}

const struct neighbors *shape_neighbors(struct shape *shape, MPI_Comm comm)
{
    struct neighbors *known = __atomic_load_n(&shape->neighbors, __ATOMIC_ACQUIRE), *found = NULL;
    int topology;

    if (known)
        return known;
    const int saved_errno = errno;
    library.Topo_test(comm, &topology);
    if (topology == MPI_CART)
        found = cartesian_neighbors(comm);
    else if (topology == MPI_GRAPH)
        found = graph_neighbors(comm, shape->rank);
    else if (topology == MPI_DIST_GRAPH)
        found = distributed_neighbors(comm);
    if (__atomic_compare_exchange_n(&shape->neighbors, &known, found, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        known = found;
    else
        free(found);
    errno = saved_errno;
    return known;
}
