#include "nettest/mpi/patterns.h"

#include "nettest/mpi/direct.h"
#include "nettest/resources.h"

/* The messages that a bandwidth test has in flight to each neighbour. They share a buffer. */
enum { IN_FLIGHT = 8 };

static size_t offset(const struct pattern *pattern, int side)
{
    return (size_t)side * (size_t)pattern->size;
}

/* The tag is the direction of travel, since in a ring of two both neighbours are one rank. */
static inline void exchange(const struct pattern *pattern, int messages)
{
    MPI_Request requests[2 * NEIGHBOURS * IN_FLIGHT];
    MPI_Status statuses[LENGTH(requests)];
    int count = 0;

    for (int i = 0; i < messages; i++)
        for (int side = 0; side < NEIGHBOURS; side++)
            direct.Irecv(pattern->receive + offset(pattern, side), pattern->size, MPI_BYTE,
                         pattern->neighbours[side], !side, pattern->comm, &requests[count++]);
    for (int i = 0; i < messages; i++)
        for (int side = 0; side < NEIGHBOURS; side++)
            direct.Isend(pattern->send + offset(pattern, side), pattern->size, MPI_BYTE,
                         pattern->neighbours[side], side, pattern->comm, &requests[count++]);
    direct.Waitall(count, requests, statuses);
}

static void exchange_one(const struct pattern *pattern)
{
    exchange(pattern, 1);
}

static void exchange_many(const struct pattern *pattern)
{
    exchange(pattern, IN_FLIGHT);
}

static void exchange_many_and_sync(const struct pattern *pattern)
{
    exchange_many(pattern);
    direct.Barrier(pattern->comm);
}

static void flush(const struct pattern *pattern)
{
    for (int side = 0; side < NEIGHBOURS; side++)
        direct.Win_flush(pattern->targets[side], pattern->window);
}

static void get_one(const struct pattern *pattern)
{
    for (int side = 0; side < NEIGHBOURS; side++)
        direct.Get(pattern->receive + offset(pattern, side), pattern->size, MPI_BYTE,
                   pattern->targets[side], (MPI_Aint)offset(pattern, side), pattern->size, MPI_BYTE,
                   pattern->window);
    flush(pattern);
}

static void put_many(const struct pattern *pattern)
{
    for (int i = 0; i < IN_FLIGHT; i++)
        for (int side = 0; side < NEIGHBOURS; side++)
            direct.Put(pattern->send + offset(pattern, side), pattern->size, MPI_BYTE,
                       pattern->targets[side], (MPI_Aint)offset(pattern, side), pattern->size,
                       MPI_BYTE, pattern->window);
    flush(pattern);
}

static void allreduce(const struct pattern *pattern)
{
    direct.Allreduce(pattern->send, pattern->receive, pattern->size / (int)sizeof(double),
                     MPI_DOUBLE, MPI_SUM, pattern->comm);
}

static void alltoall(const struct pattern *pattern)
{
    direct.Alltoall(pattern->send, pattern->size, MPI_BYTE, pattern->receive, pattern->size,
                    MPI_BYTE, pattern->comm);
}

struct pattern pattern_new(const struct team *team, const struct group *group, enum test_id test)
{
    static void (*const iterations[TESTS])(const struct pattern *) = {
        [RING_LATENCY] = exchange_one,
        [GET_LATENCY] = get_one,
        [RING_BANDWIDTH] = exchange_many,
        [PUT_BANDWIDTH] = put_many,
        [RING_BANDWIDTH_SYNC] = exchange_many_and_sync,
        [NATURAL_BANDWIDTH] = exchange_many,
        [ALLREDUCE] = allreduce,
        [ALLTOALL] = alltoall,
    };
    size_t bytes = pattern_bytes(team->options, test, group->size);

    return (struct pattern){
        .iterate = iterations[test],
        .comm = group->lane,
        .window = team->window,
        .size = (int)team->options->sizes[tests[test].size],
        .send = buffer_new(bytes),
        .receive = buffer_new(bytes),
    };
}

void pattern_free(struct pattern *pattern)
{
    free(pattern->send);
    free(pattern->receive);
}

struct scale pattern_scale(const struct options *options, enum test_id test, uint32_t nodes)
{
    double size = (double)options->sizes[tests[test].size];

    if (tests[test].units == UNITS_USEC)
        return (struct scale){ UNITS_USEC, test == ALLREDUCE ? 1 : NEIGHBOURS };
    return (struct scale){ UNITS_MIB_PER_SECOND,
                           size * (test == ALLTOALL ? nodes - 1 : NEIGHBOURS * IN_FLIGHT) };
}

size_t pattern_bytes(const struct options *options, enum test_id test, uint32_t nodes)
{
    return options->sizes[tests[test].size] * (test == ALLTOALL ? nodes : NEIGHBOURS);
}
