#include "nettest/mpi/measure.h"

#include <math.h>
#include <string.h>

#include "nettest/plan.h"
#include "nettest/stopwatch.h"

enum {
    DEFAULT_RINGS = 30,
    /* On a fast network 30 rings pass in milliseconds, too few to say anything of the tail. */
    LEAST_DURATION = NS_PER_SECOND,
    /* On a slow one, iterations are cut so that this many rings still fit the time. */
    LEAST_RINGS = 15,
};

struct measuring {
    const struct team *team;
    const struct group *group;
    enum test_id test;
    struct pattern pattern;
    struct scale scale;
    uint32_t *ring;
    int64_t start, budget;
    int64_t iterations; /* on each ring, if there is time */
    /* Those of the slowest rank, as of the last call of agree. */
    int64_t elapsed, iteration_ns;
};

const char *measure_obstacle(const struct team *team, enum test_id test, uint32_t nodes)
{
    struct scale scale = pattern_scale(team->options, test, nodes);
    int64_t left = team->deadline - now_ns();

    MPI_Allreduce(MPI_IN_PLACE, &left, 1, MPI_INT64_T, MPI_MIN, team->all);
    if (1u << test & ONE_SIDED_TESTS && team->no_window)
        return team->no_window;
    if (test == ALLTOALL && pattern_bytes(team->options, test, nodes) > MAX_MESSAGE_SIZE)
        return "its buffers would pass 1 GiB; lower --alltoall-size";
    if (left <= 0)
        return "no time was left; raise --time";
    if (scale.units != UNITS_USEC && scale_value(scale, (double)left) > team->slowest_bandwidth)
        return "on the slowest link, one iteration takes more than the time left; raise --time";
    return NULL;
}

static void join_ring(struct measuring *measuring, uint64_t number)
{
    const struct team *team = measuring->team;
    const struct group *group = measuring->group;
    uint32_t *ring = measuring->ring, place = 0;

    for (uint32_t i = 0; i < group->size; i++)
        ring[i] = i;
    if (measuring->test != NATURAL_BANDWIDTH)
        plan_shuffle(ring, group->size, team->seed, plan_ring_stream(team->lane, number));
    while (ring[place] != group->position)
        place++;
    for (int side = 0; side < NEIGHBOURS; side++) {
        /* NOLINTNEXTLINE(*DivideZero): this rank is in the group */
        uint32_t neighbour = ring[(place + (side == LEFT ? group->size - 1 : 1)) % group->size];
        measuring->pattern.neighbours[side] = (int)neighbour;
        measuring->pattern.targets[side] = team_target(team, group, neighbour);
    }
}

/* Shares the slowest rank's times. The reduction doubles as the barrier between two rings. */
static void agree(struct measuring *measuring, int64_t iteration_ns)
{
    int64_t times[] = { now_ns() - measuring->start, most(1, iteration_ns) };

    MPI_Allreduce(MPI_IN_PLACE, times, LENGTH(times), MPI_INT64_T, MPI_MAX, measuring->group->all);
    measuring->elapsed = times[0];
    measuring->iteration_ns = times[1];
}

static void run_batch(struct measuring *measuring, int64_t warmup, int64_t iterations,
                      struct tally *tally)
{
    const struct pattern *pattern = &measuring->pattern;

    for (int64_t i = 0; i < warmup; i++)
        pattern->iterate(pattern);

    int64_t start = now_ns(), last = start;
    for (int64_t i = 0; i < iterations; i++) {
        pattern->iterate(pattern);
        int64_t now = now_ns();
        histogram_add(&tally->times, now - last);
        last = now;
    }
    tally_end_batch(tally, measuring->scale, iterations, last - start);
    agree(measuring, (last - start) / iterations);
}

/* Finds what an iteration costs, from batches that double. */
static void try_out(struct measuring *measuring, struct tally *tally)
{
    join_ring(measuring, 0);
    agree(measuring, 0);
    for (int64_t count = 1;; count *= 2) {
        memset(tally, 0, sizeof *tally);
        run_batch(measuring, 0, count, tally);
        if (count >= measuring->iterations || measuring->elapsed > measuring->budget / LEAST_RINGS)
            return;
    }
}

/* From 0 to 1. */
static double progress(const struct measuring *measuring, uint64_t rings_done)
{
    uint64_t rings = measuring->team->options->rings;
    double elapsed = (double)measuring->elapsed;
    double by_work = rings != UNKNOWN
                         ? (double)rings_done / (double)rings
                         : fmin((double)rings_done / DEFAULT_RINGS, elapsed / LEAST_DURATION);

    return fmax(by_work, elapsed / (double)measuring->budget);
}

static void run_rings(struct measuring *measuring, struct sections *sections)
{
    const int64_t full_warmup = tests[measuring->test].warmup;
    const uint64_t rings = measuring->team->options->rings;
    const int64_t ring_budget =
        measuring->budget / (rings < LEAST_RINGS ? (int64_t)rings : LEAST_RINGS);

    for (uint64_t number = 0; number == 0 || progress(measuring, number) < 1; number++) {
        int64_t left = measuring->budget - measuring->elapsed;
        int64_t fitting = least(left, ring_budget) / measuring->iteration_ns;
        int64_t total = least(full_warmup + measuring->iterations, most(2, fitting));
        /* If time is short, cut the warm-up first, but leave it half of the iterations. */
        int64_t timed = least(measuring->iterations, most(total - full_warmup, total / 2));

        if (number > 0 && total * measuring->iteration_ns > left)
            return;
        join_ring(measuring, number);
        run_batch(measuring, total - timed, timed,
                  sections_at(sections, progress(measuring, number)));
    }
}

void measure(const struct team *team, const struct group *group, enum test_id test, int64_t budget,
             struct sections *sections)
{
    const struct options *options = team->options;
    struct arena arena = { 0 };
    struct measuring measuring = {
        .team = team,
        .group = group,
        .test = test,
        .start = now_ns(),
        .budget = most(1, budget),
        .pattern = pattern_new(team, group, test),
        .scale = pattern_scale(options, test, group->size),
        .ring = arena_alloc(&arena, group->size, sizeof *measuring.ring),
        .iterations =
            options->iterations == UNKNOWN ? tests[test].iterations : (int64_t)options->iterations,
    };

    memset(sections, 0, sizeof *sections);
    try_out(&measuring, sections_at(sections, 0));
    /* A bandwidth trial that used up the budget is the result: warming up would not change it. */
    bool trial_stands = measuring.scale.units != UNITS_USEC &&
                        measuring.elapsed + 2 * measuring.iteration_ns > budget;
    if (!trial_stands) {
        memset(sections, 0, sizeof *sections);
        run_rings(&measuring, sections);
    }
    pattern_free(&measuring.pattern);
    arena_free(&arena);
}
