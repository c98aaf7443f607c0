#include "tests/support/nettest_sample.h"

#include <math.h>

#include "tests/support/random.h"

struct source {
    struct arena *arena;
    uint64_t seed;
};

static uint32_t below(struct source *source, size_t limit)
{
    return (uint32_t)random_below(&source->seed, limit);
}

static uint64_t count(struct source *source)
{
    unsigned shift = 8 + below(source, 56);

    return below(source, 5) ? random_next(&source->seed) >> shift : UNKNOWN;
}

static double figure(struct source *source)
{
    int exponent = (int)below(source, 80) - 60;

    return below(source, 5) ? ldexp((double)below(source, UINT32_MAX), exponent) : NAN;
}

static const char *name(struct source *source)
{
    return arena_printf(source->arena, "n\xc3\xa9|%u", below(source, 1000000));
}

static const char *text(struct source *source)
{
    return below(source, 3) ? name(source) : NULL;
}

static struct nettest_figures figures(struct source *source)
{
    return (
        struct nettest_figures){ count(source),  figure(source), figure(source), figure(source),
                                 figure(source), figure(source), figure(source), figure(source) };
}

static struct nettest_impact impact(struct source *source)
{
    return (struct nettest_impact){ figure(source), figure(source), figure(source) };
}

static void add_result(struct source *source, struct nettest_run *run)
{
    struct nettest_result *result = LIST_ADD(source->arena, &run->results);

    *result = (struct nettest_result){
        .test = name(source),
        .size = count(source),
        .units = below(source, NETTEST_UNITS),
        .skipped = text(source),
        .isolated = figures(source),
        .loaded = figures(source),
        .impact_avg = impact(source),
        .impact_p99 = impact(source),
        .messages = { figure(source), figure(source), figure(source), figure(source),
                      figure(source) },
        .rcache = { count(source), count(source), count(source), count(source) },
    };
    for (uint32_t i = below(source, CONGESTORS + 1); i-- > 0;)
        *LIST_ADD(source->arena, &result->congestion) =
            (struct nettest_congestion){ i, figures(source), figures(source) };
    for (uint32_t i = below(source, run->nodes.count + 1); i-- > 0;)
        *LIST_ADD(source->arena, &result->nodes) =
            (struct nettest_node_result){ i, figure(source), figure(source), figure(source),
                                          figure(source) };
}

static void add_switches(struct source *source, struct nettest_run *run)
{
    for (uint32_t i = below(source, 4); i-- > 0;)
        *LIST_ADD(source->arena, &run->switches) = (struct nettest_switch){
            name(source),     below(source, 2), count(source),   figure(source), figure(source),
            figure(source),   figure(source),   count(source),   figure(source), figure(source),
            below(source, 2), below(source, 2), below(source, 2)
        };
    EACH (node, run->nodes)
        if (run->switches.count)
            node->leaf = below(source, run->switches.count);
}

struct nettest_run *random_nettest_run(struct arena *arena, uint64_t seed)
{
    struct source *source = &(struct source){ arena, seed << 32 };
    struct nettest_run *run = arena_alloc(arena, 1, sizeof *run);

    *run = (struct nettest_run){
        .tool = name(source),
        .tool_version = text(source),
        .mode = below(source, NETTEST_MODES),
        .start_ns = count(source),
        .end_ns = count(source),
        .seed = count(source),
        .node_count = count(source),
        .canary_count = count(source),
        .ranks = count(source),
        .threads = count(source),
        .node_list = text(source),
        .mpi_library = text(source),
        .ucx_version = text(source),
        .settings = text(source),
        .problem = text(source),
        .typical_latency = figure(source),
        .typical_bandwidth = figure(source),
    };
    for (uint32_t i = below(source, 5); i-- > 0;)
        *LIST_ADD(arena, &run->nodes) =
            (struct nettest_node){ name(source),   below(source, 2), figure(source),
                                   figure(source), below(source, 2), below(source, 2),
                                   UNKNOWN };
    add_switches(source, run);
    for (uint32_t i = below(source, run->nodes.count + 1); i-- > 0;)
        *LIST_ADD(arena, &run->worst_pairs) =
            (struct nettest_pair){ i, below(source, run->nodes.count), figure(source),
                                   figure(source) };
    for (uint32_t i = below(source, CONGESTORS + 1); i-- > 0;)
        *LIST_ADD(arena, &run->congestors) =
            (struct nettest_congestor){ i, count(source), count(source), text(source),
                                        figures(source) };
    for (uint32_t i = below(source, 4); i-- > 0;)
        add_result(source, run);
    return run;
}
