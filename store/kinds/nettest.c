/* Rows for the network tests in a bundle. */
#include "common/bundle/nettest_verdict.h"
#include "store/nettest_baseline.h"
#include "store/statement.h"

#define FIGURES(prefix, figures)                                                                   \
    { ":" prefix "samples", sql_count((figures).samples) },                                        \
        { ":" prefix "min", sql_real((figures).min) },                                             \
        { ":" prefix "avg", sql_real((figures).avg) },                                             \
        { ":" prefix "median", sql_real((figures).median) },                                       \
        { ":" prefix "p99", sql_real((figures).p99) },                                             \
        { ":" prefix "p999", sql_real((figures).p999) },                                           \
        { ":" prefix "max", sql_real((figures).max) },                                             \
    {                                                                                              \
        ":" prefix "worst_avg", sql_real((figures).worst_avg)                                      \
    }

#define IMPACT(of, impact)                                                                         \
    { ":impact_" of, sql_real((impact).factor) },                                                  \
        { ":impact_" of "_low", sql_real((impact).low) },                                          \
        { ":impact_" of "_high", sql_real((impact).high) },                                        \
    {                                                                                              \
        ":effect_" of, sql_text(nettest_effect(&(impact)))                                         \
    }

struct stored_run {
    const struct load *load;
    const struct nettest_run *run;
    int64_t id;
};

static int add_run(struct stored_run *stored, struct error *err)
{
    const struct load *load = stored->load;
    const struct nettest_run *run = stored->run;

    return sql_insert(
        load->store, "load/nettest/add_run.sql",
        SQL_BIND({ ":step", sql_integer(load->step) }, { ":tool", sql_text(run->tool) },
                 { ":tool_version", sql_text(run->tool_version) },
                 { ":mode", sql_text(nettest_mode_names[run->mode]) },
                 { ":start_time", sql_seconds(run->start_ns) },
                 { ":end_time", sql_seconds(run->end_ns) }, { ":seed", sql_count(run->seed) },
                 { ":nodes", sql_count(run->node_count) },
                 { ":canaries", sql_count(run->canary_count) }, { ":ranks", sql_count(run->ranks) },
                 { ":threads", sql_count(run->threads) },
                 { ":node_list", sql_text(run->node_list) },
                 { ":mpi_library", sql_text(run->mpi_library) },
                 { ":ucx_version", sql_text(run->ucx_version) },
                 { ":settings", sql_text(run->settings) }, { ":problem", sql_text(run->problem) },
                 { ":verdict", sql_text(nettest_verdict(&load->bundle->arena, run)) },
                 { ":typical_latency", sql_real(run->typical_latency) },
                 { ":typical_bandwidth", sql_real(run->typical_bandwidth) }),
        &stored->id, err);
}

static int add_survey(const struct stored_run *stored, struct error *err)
{
    struct store *store = stored->load->store;
    const struct nettest_run *run = stored->run;
    const struct nettest_node *nodes = run->nodes.items;

    EACH (node, run->nodes)
        if (sql_run(store, "load/nettest/add_node.sql",
                    SQL_BIND({ ":run", sql_integer(stored->id) },
                             { ":position", sql_integer(node - nodes) },
                             { ":name", sql_text(node->name) },
                             { ":canary", sql_integer(node->canary) },
                             { ":latency", sql_real(node->latency) },
                             { ":bandwidth", sql_real(node->bandwidth) },
                             { ":slow_latency", sql_integer(node->slow_latency) },
                             { ":slow_bandwidth", sql_integer(node->slow_bandwidth) },
                             { ":leaf", sql_text(node->leaf == UNKNOWN
                                                     ? NULL
                                                     : run->switches.items[node->leaf].name) }),
                    err) != 0)
            return -1;
    EACH (pair, run->worst_pairs)
        if (sql_run(store, "load/nettest/add_pair.sql",
                    SQL_BIND({ ":run", sql_integer(stored->id) },
                             { ":place", sql_integer(pair - run->worst_pairs.items) },
                             { ":first_node", sql_text(nodes[pair->first].name) },
                             { ":second_node", sql_text(nodes[pair->second].name) },
                             { ":latency", sql_real(pair->latency) },
                             { ":bandwidth", sql_real(pair->bandwidth) }),
                    err) != 0)
            return -1;
    return 0;
}

static int add_switches(const struct stored_run *stored, struct error *err)
{
    const struct nettest_run *run = stored->run;

    EACH (each, run->switches)
        if (sql_run(stored->load->store, "load/nettest/add_switch.sql",
                    SQL_BIND({ ":run", sql_integer(stored->id) },
                             { ":position", sql_integer(each - run->switches.items) },
                             { ":name", sql_text(each->name) },
                             { ":height", sql_count(each->height) },
                             { ":nodes", sql_count(each->nodes) },
                             { ":inside_latency", sql_real(each->inside_latency) },
                             { ":inside_bandwidth", sql_real(each->inside_bandwidth) },
                             { ":latency", sql_real(each->latency) },
                             { ":bandwidth", sql_real(each->bandwidth) },
                             { ":streams", sql_count(each->streams) },
                             { ":full_bandwidth", sql_real(each->full_bandwidth) },
                             { ":slow_latency", sql_integer(each->slow_latency) },
                             { ":slow_bandwidth",
                               sql_integer(each->slow_bandwidth || each->slow_when_full) }),
                    err) != 0)
            return -1;
    return 0;
}

static int add_congestion(const struct stored_run *stored, struct value result,
                          const struct nettest_congestion *congestion,
                          const struct nettest_congestor *facts, struct error *err)
{
    return sql_run(
        stored->load->store, "load/nettest/add_congestor.sql",
        SQL_BIND({ ":run", sql_integer(stored->id) }, { ":result", result },
                 { ":congestor", sql_text(congestor_names[congestion->congestor]) },
                 { ":size", sql_count(facts->size) }, { ":nodes", sql_count(facts->nodes) },
                 { ":skipped", sql_text(facts->skipped) }, FIGURES("", congestion->throughput),
                 { ":canary_avg", sql_real(congestion->canaries.avg) },
                 { ":canary_p99", sql_real(congestion->canaries.p99) }),
        err);
}

static int add_details(const struct stored_run *stored, const struct nettest_result *result,
                       int64_t id, const struct nettest_congestor *congestors, struct error *err)
{
    EACH (congestion, result->congestion)
        if (add_congestion(stored, sql_integer(id), congestion, &congestors[congestion->congestor],
                           err) != 0)
            return -1;
    EACH (node, result->nodes)
        if (sql_run(stored->load->store, "load/nettest/add_node_result.sql",
                    SQL_BIND({ ":result", sql_integer(id) },
                             { ":position", sql_integer(node->node) },
                             { ":avg", sql_real(node->avg) }, { ":p99", sql_real(node->p99) },
                             { ":loaded_avg", sql_real(node->loaded_avg) },
                             { ":loaded_p99", sql_real(node->loaded_p99) }),
                    err) != 0)
            return -1;
    return 0;
}

static int add_result(const struct stored_run *stored, const struct nettest_result *result,
                      int64_t *id, struct error *err)
{
    const struct nettest_messages *messages = &result->messages;
    const struct nettest_rcache *rcache = &result->rcache;
    struct baseline baseline;

    if (baseline_find(stored->load, stored->run, result, &baseline, err) != 0)
        return -1;
    return sql_insert(
        stored->load->store, "load/nettest/add_result.sql",
        SQL_BIND({ ":run", sql_integer(stored->id) }, { ":test", sql_text(result->test) },
                 { ":size", sql_count(result->size) },
                 { ":units", sql_text(nettest_unit_names[result->units]) },
                 { ":skipped", sql_text(result->skipped) }, FIGURES("", result->isolated),
                 FIGURES("loaded_", result->loaded), IMPACT("avg", result->impact_avg),
                 IMPACT("p99", result->impact_p99), { ":series", sql_integer(baseline.series) },
                 { ":baseline_runs", sql_count(baseline.runs) },
                 { ":baseline_avg", sql_real(baseline.avg) },
                 { ":baseline_loaded_avg", sql_real(baseline.loaded_avg) },
                 { ":regression", sql_real(baseline.regression) },
                 { ":message_usec", sql_real(messages->usec) },
                 { ":message_bandwidth", sql_real(messages->mib_per_second) },
                 { ":message_rate", sql_real(messages->per_second) },
                 { ":percentile", sql_real(messages->percentile) },
                 { ":percentile_usec", sql_real(messages->percentile_usec) },
                 { ":rcache_regions", sql_count(rcache->regions) },
                 { ":rcache_bytes", sql_count(rcache->bytes) },
                 { ":rcache_misses", sql_count(rcache->misses) },
                 { ":rcache_evictions", sql_count(rcache->evictions) }),
        id, err);
}

static int load_run(const struct load *load, const struct nettest_run *run, struct error *err)
{
    struct stored_run stored = { load, run, 0 };
    struct nettest_congestor congestors[CONGESTORS];

    if (add_run(&stored, err) != 0 || add_survey(&stored, err) != 0 ||
        add_switches(&stored, err) != 0)
        return -1;
    for (size_t i = 0; i < CONGESTORS; i++)
        congestors[i] = (struct nettest_congestor){ .size = UNKNOWN, .nodes = UNKNOWN };
    EACH (congestor, run->congestors) {
        struct nettest_congestion alone = { congestor->congestor, congestor->alone,
                                            nettest_unknown_figures };
        congestors[congestor->congestor] = *congestor;
        if (add_congestion(&stored, sql_count(UNKNOWN), &alone, congestor, err) != 0)
            return -1;
    }
    EACH (result, run->results) {
        int64_t id;
        if (add_result(&stored, result, &id, err) != 0 ||
            add_details(&stored, result, id, congestors, err) != 0)
            return -1;
    }
    return 0;
}

static int load_nettest(const struct load *load, struct error *err)
{
    EACH (run, bundle_nettest(load->bundle)->runs)
        if (load_run(load, run, err) != 0)
            return -1;
    return 0;
}

const struct store_kind store_kind_nettest = { .data = &data_kind_nettest, .load = load_nettest };
