/* Every collective: blocking, non-blocking and persistent, within a group and between two. */
#include <string.h>

#include "tests/generator/generator.h"

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
#define PERSISTENT(op) MPI_##op##_init
#elif defined(OPEN_MPI)
#include <mpi-ext.h>
#define PERSISTENT(op) MPIX_##op##_init
#else
#define PERSISTENT(op) (void)
#endif

struct figures {
    long sent, received;
    long one_to_all, all_to_one, all_to_all;
};

/* How many elements go to or come from each rank, where they lie, and their bytes. */
struct layout {
    int counts[MOST_RANKS], places[MOST_RANKS], byte_places[MOST_RANKS];
    MPI_Aint wide_places[MOST_RANKS];
    MPI_Datatype types[MOST_RANKS];
    long all, own;
};

static const struct team *team;
static struct element element, number;
static struct figures figures;
static int count, others;
static long block;

static void account(int form, const char *const names[], MPI_Request *request)
{
    const int rounds = form == 2 ? run_persistent(team, 1, request) : 1;

    if (form == 1)
        complete(team, 1, request);
    expect(team, names[form], 1, figures.sent * rounds, figures.received * rounds);
    expect_classes(team, figures.one_to_all * rounds, figures.all_to_one * rounds,
                   figures.all_to_all * rounds);
}

/* Blocking, non-blocking or persistent. Most of MPICH 4.0's persistent collectives can hang. */
static int choose_form(const char *op)
{
#if defined(MPICH) && MPI_VERSION < 4
    return choose(2);
#elif defined(MPICH) && MPICH_NUMVERSION < 40100000
    if (team->size == 1 || team->inter || (strcmp(op, "Allreduce") && strcmp(op, "Bcast")))
        return choose(2);
#endif
    return choose(3);
}

#define PERFORM(op, immediate, ...)                                                                \
    do {                                                                                           \
        MPI_Request request;                                                                       \
        const int form = choose_form(#op);                                                         \
        if (form == 0)                                                                             \
            MPI_##op(__VA_ARGS__);                                                                 \
        else if (form == 1)                                                                        \
            MPI_##immediate(__VA_ARGS__, &request);                                                \
        else                                                                                       \
            PERSISTENT(op)(__VA_ARGS__, MPI_INFO_NULL, &request);                                  \
        account(form, (const char *const[]){ #op, #immediate, #op "_init" }, &request);            \
    } while (0)

#define OUT out, count, element.type
#define IN in, count, element.type
#define NUMBERS out, in, count, number.type, MPI_SUM

enum direction { OUTWARD, INWARD };

static struct layout lay_out(enum direction direction, int size, const int *ranks, bool by_sender)
{
    struct layout layout = { 0 };

    for (int i = 0; i < size; i++) {
        const int peer = ranks[i] == MPI_PROC_NULL ? -1 : team->world_ranks[ranks[i]];
        const int from = direction == OUTWARD ? world_rank : peer;
        const int to = direction == OUTWARD ? peer : world_rank;
        layout.counts[i] = draw_count(from, by_sender ? 0 : to);
        layout.places[i] = i * MOST_COUNT;
        layout.wide_places[i] = layout.byte_places[i] = i * MOST_COUNT * MOST_EXTENT;
        layout.types[i] = element.type;
        layout.all += peer < 0 ? 0 : layout.counts[i] * element.size;
        layout.own += peer == world_rank ? layout.counts[i] * element.size : 0;
    }
    return layout;
}

static struct layout to_all(enum direction direction, bool by_sender)
{
    return lay_out(direction, team->peers, (int[]){ 0, 1, 2, 3, 4, 5, 6, 7 }, by_sender);
}

/* Between two groups, the root is on the first side, where the others stand by. */
static struct root {
    int argument, world_rank;
    bool is_here, is_talked_to;
} choose_root(void)
{
    const int rank = choose(MOST_RANKS) % (team->first_side ? team->size : team->peers);

    if (team->inter && team->first_side)
        return (struct root){ rank == team->rank ? MPI_ROOT : MPI_PROC_NULL, world_rank,
                              rank == team->rank, false };
    return (struct root){ rank, team->world_ranks[rank], !team->inter && rank == team->rank, true };
}

/* MPICH 4.0 can fail in MPI_Scatter of a derived type, and not in MPI_Scatterv. */
static bool can_scatter(void)
{
#if defined(MPICH) && MPICH_NUMVERSION < 40100000
    return !element.derived;
#else
    return true;
#endif
}

static void from_root(void)
{
    const struct root root = choose_root();
    const struct layout each = to_all(OUTWARD, false);
    const int own_count = draw_count(root.world_rank, world_rank);
    const int way = choose(3);

    switch (way == 1 && !can_scatter() ? 2 : way) {
    case 0:
        figures = root.is_here ? (struct figures){ block, .one_to_all = block * others }
                               : (struct figures){ .received = block * root.is_talked_to };
        PERFORM(Bcast, Ibcast, IN, root.argument, team->comm);
        break;
    case 1:
        figures = (struct figures){ block * team->peers * root.is_here, block * root.is_talked_to,
                                    .one_to_all = block * others * root.is_here };
        PERFORM(Scatter, Iscatter, OUT, IN, root.argument, team->comm);
        break;
    default:
        figures =
            (struct figures){ each.all * root.is_here, own_count * element.size * root.is_talked_to,
                              .one_to_all = (each.all - each.own) * root.is_here };
        PERFORM(Scatterv, Iscatterv, out, each.counts, each.places, element.type, in, own_count,
                element.type, root.argument, team->comm);
    }
}

static void to_root(void)
{
    const struct root root = choose_root();
    const struct layout each = to_all(INWARD, false);
    const int own_count = draw_count(world_rank, root.world_rank);
    const long vector = count * number.size;

    switch (choose(3)) {
    case 0:
        figures = (struct figures){ vector * root.is_talked_to, vector * root.is_here,
                                    .all_to_one = vector * others * root.is_here };
        PERFORM(Reduce, Ireduce, NUMBERS, root.argument, team->comm);
        break;
    case 1:
        figures = (struct figures){ block * root.is_talked_to, block * team->peers * root.is_here,
                                    .all_to_one = block * others * root.is_here };
        PERFORM(Gather, Igather, OUT, IN, root.argument, team->comm);
        break;
    default:
        figures =
            (struct figures){ own_count * element.size * root.is_talked_to, each.all * root.is_here,
                              .all_to_one = (each.all - each.own) * root.is_here };
        PERFORM(Gatherv, Igatherv, out, own_count, element.type, in, each.counts, each.places,
                element.type, root.argument, team->comm);
    }
}

static void among_all(void)
{
    const struct layout to = to_all(OUTWARD, false), from = to_all(INWARD, false);
    const struct layout gathered = to_all(INWARD, true);
    const void *source = choose(3) || team->inter ? out : MPI_IN_PLACE;
    const int own_count = draw_count(world_rank, 0);
    const long vector = count * number.size, own = own_count * element.size;

    figures = (struct figures){ to.all, from.all, .all_to_all = to.all - to.own };
    switch (choose(7)) {
    case 0:
        PERFORM(Alltoallv, Ialltoallv, out, to.counts, to.places, element.type, in, from.counts,
                from.places, element.type, team->comm);
        break;
    case 1:
        PERFORM(Alltoallw, Ialltoallw, out, to.counts, to.byte_places, to.types, in, from.counts,
                from.byte_places, from.types, team->comm);
        break;
    case 2:
        figures = (struct figures){ block * team->peers, block * team->peers,
                                    .all_to_all = block * others };
        PERFORM(Alltoall, Ialltoall, source, count, element.type, IN, team->comm);
        break;
    case 3:
        figures = (struct figures){ block, block * team->peers, .all_to_all = block * others };
        PERFORM(Allgather, Iallgather, source, count, element.type, IN, team->comm);
        break;
    case 4:
        figures = (struct figures){ own, gathered.all, .all_to_all = own * others };
        PERFORM(Allgatherv, Iallgatherv, source, own_count, element.type, in, gathered.counts,
                gathered.places, element.type, team->comm);
        break;
    case 5:
        figures = (struct figures){ vector, vector, .all_to_all = vector * others };
        PERFORM(Allreduce, Iallreduce, source, in, count, number.type, MPI_SUM, team->comm);
        break;
    default:
        figures = (struct figures){ 0 };
        PERFORM(Barrier, Ibarrier, team->comm);
    }
}

static void partial_sums(void)
{
    const long vector = count * number.size, later = team->size - 1 - team->rank;
    int counts[MOST_RANKS];
    long all = 0;

    for (int i = 0; i < team->size; i++) {
        counts[i] = draw_count(i, i);
        all += counts[i] * number.size;
    }
    switch (choose(4)) {
    case 0:
        figures = (struct figures){ vector, vector, .all_to_all = vector * later };
        PERFORM(Scan, Iscan, NUMBERS, team->comm);
        break;
    case 1:
        figures = (struct figures){ vector, team->rank ? vector : 0, .all_to_all = vector * later };
        PERFORM(Exscan, Iexscan, NUMBERS, team->comm);
        break;
    case 2:
        figures = (struct figures){ vector * team->size, vector, .all_to_all = vector * others };
        PERFORM(Reduce_scatter_block, Ireduce_scatter_block, NUMBERS, team->comm);
        break;
    default:
        figures = (struct figures){ all, counts[team->rank] * number.size,
                                    .all_to_all = all - counts[team->rank] * number.size };
        PERFORM(Reduce_scatter, Ireduce_scatter, out, in, counts, number.type, MPI_SUM, team->comm);
    }
}

static int count_real(int degree, const int *ranks, int except)
{
    int real = 0;

    for (int i = 0; i < degree; i++)
        real += ranks[i] != MPI_PROC_NULL && ranks[i] != except;
    return real;
}

static void among_neighbors(void)
{
    const struct layout to = lay_out(OUTWARD, team->out_degree, team->destinations, false);
    const struct layout from = lay_out(INWARD, team->in_degree, team->sources, false);
    const struct layout gathered = lay_out(INWARD, team->in_degree, team->sources, true);
    const int senders = count_real(team->in_degree, team->sources, MPI_PROC_NULL);
    const int readers = count_real(team->out_degree, team->destinations, MPI_PROC_NULL);
    const int other_readers = count_real(team->out_degree, team->destinations, team->rank);
    const int own_count = draw_count(world_rank, 0);
    const long own = own_count * element.size;

    figures = (struct figures){ to.all, from.all, .all_to_all = to.all - to.own };
    switch (choose(5)) {
    case 0:
        PERFORM(Neighbor_alltoallv, Ineighbor_alltoallv, out, to.counts, to.places, element.type,
                in, from.counts, from.places, element.type, team->comm);
        break;
    case 1:
        PERFORM(Neighbor_alltoallw, Ineighbor_alltoallw, out, to.counts, to.wide_places, to.types,
                in, from.counts, from.wide_places, from.types, team->comm);
        break;
    case 2:
        figures = (struct figures){ block * readers, block * senders,
                                    .all_to_all = block * other_readers };
        PERFORM(Neighbor_alltoall, Ineighbor_alltoall, OUT, IN, team->comm);
        break;
    case 3:
        figures = (struct figures){ readers ? block : 0, block * senders,
                                    .all_to_all = block * other_readers };
        PERFORM(Neighbor_allgather, Ineighbor_allgather, OUT, IN, team->comm);
        break;
    default:
        figures =
            (struct figures){ readers ? own : 0, gathered.all, .all_to_all = own * other_readers };
        PERFORM(Neighbor_allgatherv, Ineighbor_allgatherv, out, own_count, element.type, in,
                gathered.counts, gathered.places, element.type, team->comm);
    }
}

void step_collective(const struct team *on)
{
    static void (*const kinds[])(void) = { from_root, to_root, among_all, among_all, partial_sums };

    team = on;
    element = choose_element();
    number = choose_number();
    count = 1 + draw_count(-1, -1) / 2;
    block = count * element.size;
    others = team->peers - !team->inter;
    if (team->has_topology && choose(2))
        among_neighbors();
    else
        kinds[choose(team->inter ? 4 : 5)]();
    free_element(&element);
}
