/* Communicators, by every constructor that needs no second program. */
#include <stdio.h>

#include "tests/generator/generator.h"

/* Ranks learn who their peers are from the peers themselves, and not from MPI's groups. */
static void survey(struct team *team, int lowest)
{
    int inter;

    MPI_Comm_test_inter(team->comm, &inter);
    MPI_Comm_rank(team->comm, &team->rank);
    MPI_Comm_size(team->comm, &team->size);
    team->inter = inter;
    team->peers = team->size;
    if (inter)
        MPI_Comm_remote_size(team->comm, &team->peers);
    MPI_Allgather(&world_rank, 1, MPI_INT, team->world_ranks, 1, MPI_INT, team->comm);

    team->lowest = inter ? lowest : world_rank;
    for (int i = 0; i < team->peers && !inter; i++)
        team->lowest = team->world_ranks[i] < team->lowest ? team->world_ranks[i] : team->lowest;
    snprintf(team->name, sizeof team->name, "step%d.%d%s", step, team->lowest, inter ? "i" : "");
    MPI_Comm_set_name(team->comm, team->name);
    expect(team, "Allgather", 1, 4, 4L * team->peers);
    expect_classes(team, 0, 0, 4L * (team->peers - !inter));
}

void team_of_world(struct team *team)
{
    *team = (struct team){ .comm = MPI_COMM_WORLD };
    survey(team, 0);
}

void team_free(struct team *team)
{
    if (team->comm == MPI_COMM_NULL)
        return;
    expect_call(team, "Comm_free");
    MPI_Comm_free(&team->comm);
}

static void copy(const struct team *parent, struct team *made)
{
    MPI_Request request;

    *made = *parent;
    if (choose(2)) {
        MPI_Comm_dup(parent->comm, &made->comm);
        expect_call(parent, "Comm_dup");
    } else if (parent->inter || parent->has_topology) {
        MPI_Comm_dup_with_info(parent->comm, MPI_INFO_NULL, &made->comm);
        expect_call(parent, "Comm_dup_with_info");
    } else {
        MPI_Comm_idup(parent->comm, &made->comm, &request);
        expect_call(parent, "Comm_idup");
        complete(parent, 1, &request);
    }
}

static void split(const struct team *parent, struct team *made)
{
    const int color = draw(8, parent->rank, 0), key = draw(9, parent->rank, 1);

    if (choose(4)) {
        MPI_Comm_split(parent->comm, color ? color / 6 : MPI_UNDEFINED, key, &made->comm);
        expect_call(parent, "Comm_split");
    } else {
        MPI_Comm_split_type(parent->comm, MPI_COMM_TYPE_SHARED, key, MPI_INFO_NULL, &made->comm);
        expect_call(parent, "Comm_split_type");
    }
}

static void leave_one_out(const struct team *parent, struct team *made)
{
    const int absent = choose(parent->size);
    MPI_Group all, rest;

    MPI_Comm_group(parent->comm, &all);
    MPI_Group_excl(all, parent->size > 1, &absent, &rest);
    if (choose(2)) {
        MPI_Comm_create(parent->comm, rest, &made->comm);
        expect_call(parent, "Comm_create");
    } else if (parent->size == 1 || parent->rank != absent) {
        MPI_Comm_create_group(parent->comm, rest, 0, &made->comm);
        expect_call(parent, "Comm_create_group");
    }
    MPI_Group_free(&rest);
    MPI_Group_free(&all);
}

/* Its ends have MPI_PROC_NULL for a neighbour. */
static void line(const struct team *parent, struct team *made)
{
    MPI_Cart_create(parent->comm, 1, &parent->size, &(int){ false }, false, &made->comm);
    expect_call(parent, "Cart_create");
    made->has_topology = true;
    made->in_degree = made->out_degree = 2;
    made->sources[0] = parent->rank > 0 ? parent->rank - 1 : MPI_PROC_NULL;
    made->sources[1] = parent->rank + 1 < parent->size ? parent->rank + 1 : MPI_PROC_NULL;
    made->destinations[0] = made->sources[0];
    made->destinations[1] = made->sources[1];
}

static void graph(const struct team *parent, struct team *made)
{
    made->has_topology = true;
    for (int other = 0; other < parent->size; other++) {
        if (draw(2, other, parent->rank))
            made->sources[made->in_degree++] = other;
        if (draw(2, parent->rank, other))
            made->destinations[made->out_degree++] = other;
    }
    static const int weights[MOST_RANKS];
    MPI_Dist_graph_create_adjacent(parent->comm, made->in_degree, made->sources, weights,
                                   made->out_degree, made->destinations, weights, MPI_INFO_NULL,
                                   false, &made->comm);
    expect_call(parent, "Dist_graph_create_adjacent");
}

static void two_sides(const struct team *parent, struct team *made)
{
    const int border = 1 + choose(parent->size - 1);
    struct team side = { 0 };

    made->first_side = parent->rank < border;
    MPI_Comm_split(parent->comm, made->first_side, 0, &side.comm);
    expect_call(parent, "Comm_split");
    survey(&side, 0);
    MPI_Intercomm_create(side.comm, 0, parent->comm, made->first_side ? border : 0, 1, &made->comm);
    expect_call(&side, "Intercomm_create");
    team_free(&side);
}

void team_derive(const struct team *parent, struct team *made)
{
    static void (*const constructors[])(const struct team *,
                                        struct team *) = { copy, split, leave_one_out,
                                                           line, graph, two_sides };

    *made = (struct team){ .comm = MPI_COMM_NULL };
    if (!parent)
        return;
    if (!parent->inter) {
        constructors[choose(parent->size > 1 ? 6 : 5)](parent, made);
    } else if (choose(2)) {
        copy(parent, made);
    } else {
        MPI_Intercomm_merge(parent->comm, parent->first_side, &made->comm);
        expect_call(parent, "Intercomm_merge");
    }
    if (made->comm != MPI_COMM_NULL)
        survey(made, parent->lowest);
}
