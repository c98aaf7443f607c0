/* Who is in a communicator. Its duplicates, windows and files share one shape. */
#pragma once

#include "common/dump/mpi.h"
#include "probe/mpi/library.h"

/* A neighbour may be MPI_PROC_NULL, or the rank itself. */
struct neighbors {
    int sources, destinations;
    int ranks[]; /* the sources, and then the destinations */
};

struct shape {
    int rank, size;
    int peers; /* how many ranks a call can address: the remote group's, or else size */
    bool inter;
    bool is_world;
    uint32_t users;
    uint64_t fingerprint; /* of the members, and equal on all of them */
    MPI_Group peer_group;
    struct neighbors *neighbors;
    uint32_t world_ranks[]; /* of the peers, plus SHAPE_BIAS; 0 until first needed */
};

enum { SHAPE_BIAS = 2 };

/* World ranks in rising order, for the caller to free; NULL where this rank leaves it to another.
 */
struct member_list {
    uint32_t *ranks;
    uint32_t count;
};

/* Ranks are numbered as in this group, which must stay valid until another takes its place. */
void shapes_set_world(MPI_Group group, int size);

/* NULL if memory runs out. */
struct shape *shape_create(MPI_Comm comm, struct member_list *members);
struct shape *shape_share(struct shape *shape);
void shape_release(struct shape *shape);

/* comm is any communicator of that shape. NULL if it has no topology. */
const struct neighbors *shape_neighbors(struct shape *shape, MPI_Comm comm);

uint32_t shape_translate(struct shape *shape, int peer);

/* False if the library must be asked first. */
static inline bool shape_known_rank(const struct shape *shape, int peer, uint32_t *rank)
{
    if (UNLIKELY((unsigned)peer >= (unsigned)shape->peers))
        *rank = DUMP_PEER_OTHER;
    else if (shape->is_world)
        *rank = (uint32_t)peer;
    else
        return (*rank = PEEK(shape->world_ranks[peer]) - SHAPE_BIAS) != (uint32_t)-SHAPE_BIAS;
    return true;
}

/* DUMP_PEER_OTHER for a process of another world. */
static inline uint32_t shape_world_rank(struct shape *shape, int peer)
{
    uint32_t rank;

    return shape_known_rank(shape, peer, &rank) ? rank : shape_translate(shape, peer);
}
