#include "nettest/mpi/team.h"

#include <dlfcn.h>
#include <string.h>

#include "common/hostlist.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"

enum { NAME_BYTES = 128, NAP_NS = 200000 };

static uint32_t rank_in(MPI_Comm comm)
{
    int rank;

    MPI_Comm_rank(comm, &rank);
    return rank;
}

static uint32_t size_of(MPI_Comm comm)
{
    int size;

    MPI_Comm_size(comm, &size);
    return size;
}

static MPI_Comm split(MPI_Comm comm, bool joins, uint32_t colour, uint32_t key)
{
    MPI_Comm part;

    MPI_Comm_split(comm, joins ? (int)colour : MPI_UNDEFINED, (int)key, &part);
    return part;
}

static void find_places(struct team *team)
{
    MPI_Comm machine;

    if (team->options->node_per_rank)
        MPI_Comm_dup(MPI_COMM_SELF, &machine);
    else
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    team->lane = rank_in(machine);
    team->lanes = size_of(machine);
    MPI_Allreduce(MPI_IN_PLACE, &team->lanes, 1, MPI_UINT32_T, MPI_MIN, MPI_COMM_WORLD);

    team->leaders = split(MPI_COMM_WORLD, team->lane == 0, 0, 0);
    if (team->lane == 0) {
        team->node = rank_in(team->leaders);
        team->nodes = size_of(team->leaders);
    }
    MPI_Bcast(&team->node, 1, MPI_UINT32_T, ROOT, machine);
    MPI_Bcast(&team->nodes, 1, MPI_UINT32_T, ROOT, machine);

    bool joins = team->lane < team->lanes;
    team->on_node = split(machine, joins, 0, 0);
    team->all = split(MPI_COMM_WORLD, joins, 0, team->node * team->lanes + team->lane);
    MPI_Comm_free(&machine);
}

/* "Open MPI v4.1.4, package: ..." and "MPICH Version:\t4.0.2\n..." */
static const char *mpi_library(struct arena *arena)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    MPI_Get_library_version(text, &length);
    const char *version = text + strcspn(text, "0123456789");
    int digits = (int)strcspn(version, ", \t\n");
    if (strncmp(text, "Open MPI v", strlen("Open MPI v")) == 0)
        return arena_printf(arena, "Open MPI %.*s", digits, version);
    if (strncmp(text, "MPICH Version:", strlen("MPICH Version:")) == 0)
        return arena_printf(arena, "MPICH %.*s", digits, version);
    return arena_text(arena, text, least(NAME_BYTES, (int64_t)strcspn(text, ",\n")));
}

/* Of the UCX in this process, which the MPI may or may not use. */
static const char *ucx_version(void)
{
    const char *(*get_version)(void);

    *(void **)&get_version = dlsym(RTLD_DEFAULT, "ucp_get_version_string");
    return get_version ? get_version() : NULL;
}

static void start_record(struct team *team)
{
    struct nettest_run *run = team->run = record_start(&team->arena, team->options);
    uint32_t idle = size_of(MPI_COMM_WORLD) - size_of(team->all);
    uint32_t fresh_seed = (uint32_t)run->start_ns;

    team->seed = run->seed = team->options->seed == UNKNOWN ? fresh_seed : team->options->seed;
    run->node_count = team->nodes;
    run->ranks = size_of(team->all);
    run->mpi_library = mpi_library(&team->arena);
    run->ucx_version = ucx_version();
    if (team->options->node_per_rank)
        record_setting(&team->arena, run, "each rank as a node");
    if (idle > 0)
        fprintf(stderr,
                "mpiacct-nettest: the nodes have unequal numbers of ranks, so %u stay%s idle; "
                "--ntasks-per-node avoids that\n",
                idle, idle == 1 ? "s" : "");
}

static void gather_names(struct team *team)
{
    struct arena *arena = &team->arena;
    char own[NAME_BYTES] = "";
    char(*all)[NAME_BYTES] = team->run ? arena_alloc(arena, team->nodes, sizeof *all) : NULL;

    if (team->options->node_per_rank)
        snprintf(own, sizeof own, "rank%u", team->node);
    else
        snprintf(own, sizeof own, "%s", task_node_name());
    MPI_Gather(own, NAME_BYTES, MPI_CHAR, all, NAME_BYTES, MPI_CHAR, ROOT, team->leaders);
    if (!all)
        return;

    const char **names = arena_alloc(arena, team->nodes, sizeof *names);
    for (uint32_t i = 0; i < team->nodes; i++)
        names[i] = nettest_add_node(arena, team->run, all[i])->name;
    team->run->node_list = hostlist_compress(arena, names, team->nodes);
}

void team_form(struct team *team, const struct options *options)
{
    *team = (struct team){ .options = options, .window = MPI_WIN_NULL };
    find_places(team);
    if (team->node == ROOT && team->lane == 0)
        start_record(team);
    if (team->lane == 0)
        gather_names(team);
    MPI_Bcast(&team->seed, 1, MPI_UINT64_T, ROOT, MPI_COMM_WORLD);
}

void team_free(struct team *team)
{
    MPI_Comm comms[] = { team->all, team->on_node, team->leaders };

    if (team->window != MPI_WIN_NULL) {
        MPI_Win_unlock_all(team->window);
        MPI_Win_free(&team->window);
    }
    for (size_t i = 0; i < LENGTH(comms); i++)
        if (comms[i] != MPI_COMM_NULL)
            MPI_Comm_free(&comms[i]);
    arena_free(&team->arena);
}

void team_open_window(struct team *team, size_t bytes)
{
    void *base;

    MPI_Comm_set_errhandler(team->all, MPI_ERRORS_RETURN);
    int failed = MPI_Win_allocate((MPI_Aint)bytes, 1, MPI_INFO_NULL, team->all, &base,
                                  &team->window) != MPI_SUCCESS;
    MPI_Comm_set_errhandler(team->all, MPI_ERRORS_ARE_FATAL);
    if (!failed)
        memset(base, 1, bytes);
    MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX, team->all);
    if (!failed) {
        MPI_Win_lock_all(MPI_MODE_NOCHECK, team->window);
        return;
    }
    team->window = MPI_WIN_NULL;
    team->no_window = "this MPI cannot make a one-sided window on these nodes"
#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
                      "; over TCP, try OMPI_MCA_osc=pt2pt"
#endif
        ;
}

int team_target(const struct team *team, const struct group *group, uint32_t position)
{
    return (int)(group->nodes[position] * team->lanes + team->lane);
}

int64_t team_take_share(struct team *team)
{
    int64_t left = team->deadline - now_ns();

    MPI_Allreduce(MPI_IN_PLACE, &left, 1, MPI_INT64_T, MPI_MIN, team->all);
    /* Reserve half a share for gathering the last results and for finalizing. */
    return most(0, 2 * left / (2 * team->shares_left-- + 1));
}

struct group group_form(const struct team *team, const uint32_t *nodes, uint32_t size)
{
    struct group group = { .size = size, .nodes = nodes };

    while (nodes[group.position] != team->node)
        group.position++;
    group.all = split(team->all, true, nodes[0], 0);
    group.lane = split(group.all, true, team->lane, group.position);
    return group;
}

void group_free(struct group *group)
{
    MPI_Comm_free(&group->all);
    MPI_Comm_free(&group->lane);
}

void wait_gently(MPI_Comm comm)
{
    MPI_Request request;
    int done;

    MPI_Ibarrier(comm, &request);
    for (MPI_Test(&request, &done, MPI_STATUS_IGNORE); !done;
         MPI_Test(&request, &done, MPI_STATUS_IGNORE))
        sleep_ns(NAP_NS);
}
