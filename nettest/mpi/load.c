#include <string.h>

#include "nettest/mpi/congest.h"
#include "nettest/mpi/gather.h"
#include "nettest/mpi/measure.h"
#include "nettest/mpi/roles.h"
#include "nettest/mpi/suites.h"
#include "nettest/mpi/survey.h"
#include "nettest/progress.h"
#include "nettest/record.h"
#include "nettest/stopwatch.h"

enum { LONGEST_TIME_ALONE = 200 * NS_PER_MS };

/* One test in one rank. A canary leaves the throughputs empty, and a congestor all else. */
struct measurements {
    struct sections isolated, loaded, by_turn[CONGESTORS];
    struct wholes wholes;
    struct tally turn_wholes[CONGESTORS], throughputs[CONGESTORS];
};

struct load {
    struct team *team;
    struct roles roles;
    struct measurements *taken;
};

static void congest_in_turn(struct load *load, unsigned turn, int64_t budget)
{
    enum congestor congestor = load->roles.congestors[turn];

    congest(load->team, &load->roles.groups[turn], congestor, budget,
            &load->taken->throughputs[congestor]);
}

static struct nettest_figures throughput(const struct load *load, enum congestor congestor)
{
    return tally_figures(
        &load->taken->throughputs[congestor],
        congest_scale(load->team->options, congestor, load->roles.congestor_nodes[congestor]));
}

static void add_congestors(const struct load *load)
{
    struct team *team = load->team;

    for (enum congestor which = 0; which < CONGESTORS; which++) {
        if (!(team->options->congestors & 1u << which))
            continue;

        struct nettest_congestor *congestor = nettest_add_congestor(&team->arena, team->run, which);
        congestor->size = team->options->sizes[SIZE_CONGESTOR];
        congestor->nodes = load->roles.congestor_nodes[which];
        congestor->alone = throughput(load, which);
        if (congestor->nodes == 0)
            congestor->skipped = team->no_window;
    }
}

static void run_congestors_alone(struct load *load)
{
    struct team *team = load->team;
    int64_t budget = least(LONGEST_TIME_ALONE, team_take_share(team) / load->roles.turn_count);

    progress_step("congestors alone");
    for (unsigned turn = 0; turn < load->roles.turn_count && budget > 0; turn++) {
        if (!load->roles.canary) {
            congest_in_turn(load, turn, budget);
            continue;
        }
        congestion_await(team, budget);
        sleep_ns(budget / 2);
        congestion_end(team);
    }
    gather_tallies(team, load->taken->throughputs, CONGESTORS);
    if (team->run)
        add_congestors(load);
}

static void measure_in_turn(struct load *load, enum test_id test, unsigned turn)
{
    struct team *team = load->team;
    int64_t start = now_ns(), budget = team_take_share(team);

    if (!load->roles.canary) {
        congest_in_turn(load, turn, budget);
        return;
    }
    congestion_await(team, budget);

    int64_t left = start + budget - now_ns();
    MPI_Allreduce(MPI_IN_PLACE, &left, 1, MPI_INT64_T, MPI_MIN, load->roles.groups[turn].all);
    measure(team, &load->roles.groups[turn], test, left, &load->taken->by_turn[turn]);
    congestion_end(team);
    sections_sum(&load->taken->by_turn[turn], &load->taken->turn_wholes[turn]);
}

/* Measures under load straight after measuring alone, so that little else changes in between. */
static void take_measurements(struct load *load, enum test_id test)
{
    struct team *team = load->team;
    struct measurements *taken = memset(load->taken, 0, sizeof *load->taken);
    int64_t budget = team_take_share(team);

    if (load->roles.canary)
        measure(team, &load->roles.groups[0], test, budget, &taken->isolated);
    wait_gently(team->all);
    progress_step("%s under load", tests[test].name);
    for (unsigned turn = 0; turn < load->roles.turn_count; turn++)
        measure_in_turn(load, test, turn);
    sections_sum(&taken->isolated, &taken->wholes.isolated);
    sections_blend(taken->by_turn, load->roles.turn_count, &taken->loaded, &taken->wholes.loaded);
}

static void add_impacts(const struct measurements *taken, struct scale scale,
                        struct nettest_result *result)
{
    struct estimate isolated = sections_mean(&taken->isolated, &taken->wholes.isolated);
    struct estimate loaded = sections_mean(&taken->loaded, &taken->wholes.loaded);

    result->impact_avg = impact_on_mean(&isolated, &loaded, scale.units);
    isolated = sections_tail(&taken->isolated, &taken->wholes.isolated, scale);
    loaded = sections_tail(&taken->loaded, &taken->wholes.loaded, scale);
    result->impact_p99 = impact_on_tail(&isolated, &loaded, scale.units);
}

static void add_congestion(const struct load *load, struct scale scale,
                           struct nettest_result *result)
{
    for (unsigned number = 0; number < load->roles.turn_count; number++) {
        const struct turn *turn = &load->roles.turns[number];
        for (unsigned i = 0; i < turn->count; i++) {
            struct nettest_congestion *congestion =
                nettest_add_congestion(&load->team->arena, result, turn->congestors[i]);
            congestion->throughput = throughput(load, turn->congestors[i]);
            congestion->canaries = tally_figures(&load->taken->turn_wholes[number], scale);
        }
    }
}

static void run_test(struct load *load, enum test_id test)
{
    struct team *team = load->team;
    struct measurements *taken = load->taken;
    struct scale scale = pattern_scale(team->options, test, load->roles.canaries);
    const char *obstacle = measure_obstacle(team, test, load->roles.canaries);

    progress_step("%s alone", tests[test].name);
    if (obstacle) {
        team->shares_left -= 1 + load->roles.turn_count;
        add_skipped_result(team, test, obstacle);
        return;
    }
    take_measurements(load, test);
    gather_sections(team, &taken->isolated);
    gather_sections(team, &taken->loaded);
    gather_tallies(team, taken->turn_wholes, load->roles.turn_count);
    gather_tallies(team, taken->throughputs, CONGESTORS);

    struct nettest_result *result = gather_result(team, test, scale, &taken->wholes);
    if (!result)
        return;
    add_impacts(taken, scale, result);
    add_congestion(load, scale, result);
    record_checkpoint(team->run);
}

static void record_roles(const struct load *load, unsigned congestors)
{
    struct team *team = load->team;
    struct arena *arena = &team->arena;
    uint64_t size = team->options->sizes[SIZE_CONGESTOR];
    const char *names = NULL;

    team->run->canary_count = load->roles.canaries;
    for (enum congestor which = 0; which < CONGESTORS; which++)
        if (congestors & 1u << which)
            names = names ? arena_printf(arena, "%s+%s", names, congestor_names[which])
                          : congestor_names[which];
    record_setting(arena, team->run,
                   arena_printf(arena, "%s of %lu B%s", names, (unsigned long)size,
                                load->roles.turn_count > 1 ? " in turns" : ""));
}

int run_load(struct team *team, struct error *err)
{
    const struct options *options = team->options;
    unsigned congestors = options->congestors & ~(team->no_window ? ONE_SIDED_CONGESTORS : 0);
    unsigned test_count = __builtin_popcount(options->tests);
    struct load load = { .team = team, .taken = arena_alloc(&team->arena, 1, sizeof *load.taken) };

    if (congestors == 0)
        return fail(err, "--congestors: none of them can run: %s", team->no_window);
    if (roles_assign(team, congestors, &load.roles, err) != 0)
        return -1;
    team->shares_left = 2 + test_count * (1 + load.roles.turn_count);
    if (team->run) {
        record_roles(&load, congestors);
        progress_start(2 + 2 * test_count, options->verbose);
    }
    survey(team);
    run_congestors_alone(&load);
    for (enum test_id test = 0; test < TESTS; test++)
        if (options->tests & 1u << test)
            run_test(&load, test);
    roles_free(&load.roles);
    return 0;
}
