/* A run over MPI, from MPI_Init to MPI_Finalize. */
#include "nettest/modes.h"
#include "nettest/mpi/congest.h"
#include "nettest/mpi/direct.h"
#include "nettest/mpi/patterns.h"
#include "nettest/mpi/suites.h"
#include "nettest/plan.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"
#include "nettest/task.h"
#include "nettest/watchdog.h"

/* How long after --time a run that is stuck inside MPI is ended. */
enum { GRACE_SECONDS = 10 };

static int check_nodes(const struct team *team, struct error *err)
{
    const char *mode = nettest_mode_names[team->options->mode];
    uint32_t needed = LEAST_CANARIES;
    struct task task = task_find();
    int ranks;

    if (team->options->mode == NETTEST_LOAD)
        needed += LEAST_CONGESTOR_NODES;
    if (team->nodes >= needed)
        return 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks == 1 && task.count > 1)
        return fail(err, "MPI did not join the tasks; give srun this MPI's --mpi (pmix or pmi2), "
                         "or use the mpiacct-nettest of the launcher's MPI");
    return fail(err,
                "%s needs %u nodes and has %u; use \"srun -N%u\", or try it on one machine with "
                "\"mpirun -n %u mpiacct-nettest %s --node-per-rank\"",
                mode, needed, team->nodes, needed, needed, mode);
}

static void open_window_if_needed(struct team *team)
{
    const struct options *options = team->options;
    size_t bytes = 0;

    if (options->mode == NETTEST_LOAD && options->congestors & ONE_SIDED_CONGESTORS)
        bytes = congest_bytes(options);
    for (enum test_id test = 0; test < TESTS; test++)
        if (options->tests & ONE_SIDED_TESTS & 1u << test)
            bytes = most((int64_t)bytes, (int64_t)pattern_bytes(options, test, team->nodes));
    if (bytes > 0)
        team_open_window(team, bytes);
}

static int run_suite(struct team *team, struct error *err)
{
    if (check_nodes(team, err) != 0)
        return -1;
    open_window_if_needed(team);
    if (team->options->mode == NETTEST_LOAD)
        return run_load(team, err);
    run_isolated(team);
    return 0;
}

static int take_part(struct team *team)
{
    struct error err;

    if (run_suite(team, &err) == 0)
        return team->run ? record_finish(team->run) : EXIT_SUCCESS;
    if (team->run)
        fprintf(stderr, "mpiacct-nettest: %s\n", err.text);
    return EXIT_USAGE;
}

int run_over_mpi(const struct options *options)
{
    int64_t deadline = now_ns() + (int64_t)options->time_ms * NS_PER_MS;
    /*
     * The root's watchdog fires first, so that it prints its results before the launcher kills it.
     */
    int64_t grace = task_find().rank == ROOT ? GRACE_SECONDS : GRACE_SECONDS + 5;
    struct team team;

    watchdog_set(deadline + grace * NS_PER_SECOND,
                 "still inside MPI %d s after --time ran out; a node or link may be down, or "
                 "--time too short",
                 (int)grace);
    /*
     * The watchdog only sleeps, so MPI is not told of it. At any higher thread level Open MPI takes
     * locks, which double the latency over shared memory.
     */
    MPI_Init(NULL, NULL);
    /* None of this is an application's traffic, so no profiler should count it. */
    MPI_Pcontrol(0);
    direct_bind();
    team_form(&team, options);
    team.deadline = deadline;

    int status = team.all == MPI_COMM_NULL ? EXIT_SUCCESS : take_part(&team);
    team_free(&team);
    MPI_Finalize();
    watchdog_stop();
    return status;
}
