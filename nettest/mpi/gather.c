#include "nettest/mpi/gather.h"

#include <math.h>

static void merge(void *parts, void *sums, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        tally_merge((struct tally *)sums + i, (const struct tally *)parts + i);
}

static void reduce(MPI_Comm comm, struct tally *tallies, unsigned count)
{
    MPI_Datatype type;
    MPI_Op op;
    int rank;

    MPI_Comm_rank(comm, &rank);
    MPI_Type_contiguous(sizeof *tallies / sizeof(uint64_t), MPI_UINT64_T, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(merge, true, &op);
    MPI_Reduce(rank == ROOT ? MPI_IN_PLACE : tallies, rank == ROOT ? tallies : NULL, (int)count,
               type, op, ROOT, comm);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
}

void gather_tallies(const struct team *team, struct tally *tallies, unsigned count)
{
    reduce(team->all, tallies, count);
}

void gather_sections(const struct team *team, struct sections *sections)
{
    MPI_Allreduce(MPI_IN_PLACE, &sections->count, 1, MPI_UNSIGNED, MPI_MAX, team->all);
    reduce(team->all, sections->tallies, sections->count);
}

static struct nettest_result *add_result(struct team *team, enum test_id test)
{
    return nettest_add_result(&team->arena, team->run, tests[test].name,
                              team->options->sizes[tests[test].size], tests[test].units);
}

static void reduce_wholes(const struct team *team, MPI_Comm comm, struct wholes *wholes)
{
    reduce(comm, &wholes->isolated, 1);
    if (team->options->mode == NETTEST_LOAD)
        reduce(comm, &wholes->loaded, 1);
}

struct nettest_result *gather_result(struct team *team, enum test_id test, struct scale scale,
                                     struct wholes *wholes)
{
    reduce_wholes(team, team->on_node, wholes);
    if (team->lane != 0)
        return NULL;

    struct nettest_figures isolated = tally_figures(&wholes->isolated, scale);
    struct nettest_figures loaded = tally_figures(&wholes->loaded, scale);
    struct nettest_node_result own = { team->node, isolated.avg, isolated.p99, loaded.avg,
                                       loaded.p99 };
    struct nettest_node_result *nodes =
        team->run ? arena_alloc(&team->arena, team->nodes, sizeof own) : NULL;
    MPI_Gather(&own, sizeof own, MPI_BYTE, nodes, sizeof own, MPI_BYTE, ROOT, team->leaders);
    reduce_wholes(team, team->leaders, wholes);
    if (!nodes)
        return NULL;

    struct nettest_result *result = add_result(team, test);
    result->isolated = tally_figures(&wholes->isolated, scale);
    result->loaded = tally_figures(&wholes->loaded, scale);
    for (uint32_t i = 0; i < team->nodes; i++)
        if (!isnan(nodes[i].avg))
            *LIST_ADD(&team->arena, &result->nodes) = nodes[i];
    return result;
}

void add_skipped_result(struct team *team, enum test_id test, const char *reason)
{
    if (team->run)
        add_result(team, test)->skipped = reason;
}
