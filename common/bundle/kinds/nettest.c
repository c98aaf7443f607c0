#include "common/bundle/nettest.h"

#include <math.h>

const char *const nettest_mode_names[NETTEST_MODES] = { "isolated", "load", "pair" };
const char *const nettest_unit_names[NETTEST_UNITS] = { "usec", "MiB/s" };
const char *const congestor_names[CONGESTORS] = { "alltoall", "incast", "put-incast",
                                                  "get-broadcast" };

const struct nettest_figures nettest_unknown_figures = {
    UNKNOWN, NAN, NAN, NAN, NAN, NAN, NAN, NAN
};

struct nettest_run *nettest_add_run(struct arena *arena, struct nettest_section *section,
                                    const char *tool, enum nettest_mode mode)
{
    struct nettest_run *run = LIST_ADD(arena, &section->runs);
    *run = (struct nettest_run){
        .tool = tool,
        .mode = mode,
        .start_ns = UNKNOWN,
        .end_ns = UNKNOWN,
        .seed = UNKNOWN,
        .node_count = UNKNOWN,
        .canary_count = UNKNOWN,
        .ranks = UNKNOWN,
        .threads = UNKNOWN,
        .typical_latency = NAN,
        .typical_bandwidth = NAN,
    };
    return run;
}

struct nettest_result *nettest_add_result(struct arena *arena, struct nettest_run *run,
                                          const char *test, uint64_t size, enum nettest_units units)
{
    struct nettest_result *result = LIST_ADD(arena, &run->results);
    *result = (struct nettest_result){
        .test = test,
        .size = size,
        .units = units,
        .isolated = nettest_unknown_figures,
        .loaded = nettest_unknown_figures,
        .impact_avg = { NAN, NAN, NAN },
        .impact_p99 = { NAN, NAN, NAN },
        .messages = { NAN, NAN, NAN, NAN, NAN },
        .rcache = { UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN },
    };
    return result;
}

struct nettest_congestor *nettest_add_congestor(struct arena *arena, struct nettest_run *run,
                                                enum congestor congestor)
{
    struct nettest_congestor *added = LIST_ADD(arena, &run->congestors);
    *added =
        (struct nettest_congestor){ congestor, UNKNOWN, UNKNOWN, NULL, nettest_unknown_figures };
    return added;
}

struct nettest_congestion *
nettest_add_congestion(struct arena *arena, struct nettest_result *result, enum congestor congestor)
{
    struct nettest_congestion *added = LIST_ADD(arena, &result->congestion);
    *added =
        (struct nettest_congestion){ congestor, nettest_unknown_figures, nettest_unknown_figures };
    return added;
}

struct nettest_node *nettest_add_node(struct arena *arena, struct nettest_run *run,
                                      const char *name)
{
    struct nettest_node *node = LIST_ADD(arena, &run->nodes);
    *node =
        (struct nettest_node){ .name = name, .latency = NAN, .bandwidth = NAN, .leaf = UNKNOWN };
    return node;
}

struct nettest_switch *nettest_add_switch(struct arena *arena, struct nettest_run *run,
                                          const char *name, uint32_t height)
{
    struct nettest_switch *added = LIST_ADD(arena, &run->switches);
    *added = (struct nettest_switch){
        .name = name,
        .height = height,
        .inside_latency = NAN,
        .inside_bandwidth = NAN,
        .latency = NAN,
        .bandwidth = NAN,
        .streams = UNKNOWN,
        .full_bandwidth = NAN,
        .typical_full_bandwidth = NAN,
    };
    return added;
}

static void code_figure(struct codec *codec, double *figure)
{
    codec_real(codec, figure);
    codec_require(codec, isnan(*figure) || *figure >= 0, "a network test's figure is negative");
}

static void code_name(struct codec *codec, const char **name)
{
    codec_text(codec, name);
    codec_require(codec, *name != NULL, "a network test lacks a name");
}

static void code_node_index(struct codec *codec, uint32_t *index, const struct nettest_run *run)
{
    codec_below(codec, index, (uint32_t)run->nodes.count);
}

static void code_figures(struct codec *codec, struct nettest_figures *figures)
{
    codec_count(codec, &figures->samples);
    code_figure(codec, &figures->min);
    code_figure(codec, &figures->avg);
    code_figure(codec, &figures->median);
    code_figure(codec, &figures->p99);
    code_figure(codec, &figures->p999);
    code_figure(codec, &figures->max);
    code_figure(codec, &figures->worst_avg);
}

static void code_impact(struct codec *codec, struct nettest_impact *impact)
{
    code_figure(codec, &impact->factor);
    code_figure(codec, &impact->low);
    code_figure(codec, &impact->high);
}

static void code_messages(struct codec *codec, struct nettest_messages *messages)
{
    code_figure(codec, &messages->usec);
    code_figure(codec, &messages->mib_per_second);
    code_figure(codec, &messages->per_second);
    code_figure(codec, &messages->percentile);
    code_figure(codec, &messages->percentile_usec);
}

static void code_rcache(struct codec *codec, struct nettest_rcache *rcache)
{
    codec_count(codec, &rcache->regions);
    codec_count(codec, &rcache->bytes);
    codec_count(codec, &rcache->misses);
    codec_count(codec, &rcache->evictions);
}

static void code_result(struct codec *codec, struct nettest_result *result,
                        const struct nettest_run *run)
{
    code_name(codec, &result->test);
    codec_count(codec, &result->size);
    codec_below(codec, &result->units, NETTEST_UNITS);
    codec_text(codec, &result->skipped);
    code_figures(codec, &result->isolated);
    code_figures(codec, &result->loaded);
    code_impact(codec, &result->impact_avg);
    code_impact(codec, &result->impact_p99);
    code_messages(codec, &result->messages);
    code_rcache(codec, &result->rcache);

    codec_list(codec, &result->congestion);
    EACH (congestion, result->congestion) {
        codec_below(codec, &congestion->congestor, CONGESTORS);
        code_figures(codec, &congestion->throughput);
        code_figures(codec, &congestion->canaries);
    }
    codec_list(codec, &result->nodes);
    EACH (node, result->nodes) {
        code_node_index(codec, &node->node, run);
        code_figure(codec, &node->avg);
        code_figure(codec, &node->p99);
        code_figure(codec, &node->loaded_avg);
        code_figure(codec, &node->loaded_p99);
    }

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &result->unread);
}

static void code_facts(struct codec *codec, struct nettest_run *run)
{
    code_name(codec, &run->tool);
    codec_text(codec, &run->tool_version);
    codec_below(codec, &run->mode, NETTEST_MODES);
    codec_count(codec, &run->start_ns);
    codec_count(codec, &run->end_ns);
    codec_count(codec, &run->seed);
    codec_count(codec, &run->node_count);
    codec_count(codec, &run->canary_count);
    codec_count(codec, &run->ranks);
    codec_count(codec, &run->threads);
    codec_text(codec, &run->node_list);
    codec_text(codec, &run->mpi_library);
    codec_text(codec, &run->ucx_version);
    codec_text(codec, &run->settings);
    codec_text(codec, &run->problem);
}

static void code_survey(struct codec *codec, struct nettest_run *run)
{
    code_figure(codec, &run->typical_latency);
    code_figure(codec, &run->typical_bandwidth);
    codec_list(codec, &run->nodes);
    EACH (node, run->nodes) {
        code_name(codec, &node->name);
        codec_bool(codec, &node->canary);
        code_figure(codec, &node->latency);
        code_figure(codec, &node->bandwidth);
        codec_bool(codec, &node->slow_latency);
        codec_bool(codec, &node->slow_bandwidth);
    }
    codec_list(codec, &run->worst_pairs);
    EACH (pair, run->worst_pairs) {
        code_node_index(codec, &pair->first, run);
        code_node_index(codec, &pair->second, run);
        code_figure(codec, &pair->latency);
        code_figure(codec, &pair->bandwidth);
    }
}

static void code_switch(struct codec *codec, struct nettest_switch *result)
{
    code_name(codec, &result->name);
    codec_count(codec, &result->height);
    codec_require(codec, result->height != UNKNOWN, "a switch has no height");
    codec_count(codec, &result->nodes);
    code_figure(codec, &result->inside_latency);
    code_figure(codec, &result->inside_bandwidth);
    code_figure(codec, &result->latency);
    code_figure(codec, &result->bandwidth);
    codec_count(codec, &result->streams);
    code_figure(codec, &result->full_bandwidth);
    code_figure(codec, &result->typical_full_bandwidth);
    codec_bool(codec, &result->slow_latency);
    codec_bool(codec, &result->slow_bandwidth);
    codec_bool(codec, &result->slow_when_full);
    codec_end_added(codec, codec_begin_added(codec), &result->unread);
}

static void code_switches(struct codec *codec, struct nettest_run *run)
{
    codec_list(codec, &run->switches);
    EACH (each, run->switches)
        code_switch(codec, each);
    EACH (node, run->nodes) {
        codec_count(codec, &node->leaf);
        codec_require(codec, node->leaf == UNKNOWN || node->leaf < run->switches.count,
                      "a node is under a switch that the run lacks");
    }
}

void nettest_run_code(struct codec *codec, struct nettest_run *run)
{
    code_facts(codec, run);
    code_survey(codec, run);
    codec_list(codec, &run->congestors);
    EACH (congestor, run->congestors) {
        codec_below(codec, &congestor->congestor, CONGESTORS);
        codec_count(codec, &congestor->size);
        codec_count(codec, &congestor->nodes);
        codec_text(codec, &congestor->skipped);
        code_figures(codec, &congestor->alone);
    }
    codec_list(codec, &run->results);
    EACH (result, run->results)
        code_result(codec, result, run);

    struct codec_added added = codec_begin_added(codec);
    code_switches(codec, run);
    codec_end_added(codec, added, &run->unread);
}

static void code_section(struct codec *codec, void *data)
{
    struct nettest_section *section = data;

    codec_list(codec, &section->runs);
    EACH (run, section->runs)
        nettest_run_code(codec, run);

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &section->unread);
}

const struct data_kind data_kind_nettest = {
    .tag = TAG_NETTEST,
    .size = sizeof(struct nettest_section),
    .code = code_section,
};
