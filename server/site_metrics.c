#include "server/site_metrics.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "server/silent_nodes.h"
#include "store/statement.h"

/*
 * Gives a sample for each row in which its column is not NULL. One that lacks help goes on with
 * the gauge before it, and differs from that by a label of its own. Lists end with a null column.
 */
struct gauge {
    const char *column, *name, *help, *own_label;
};

/* Not counters: a job's facts can arrive late, and move it to another partition or shorten it. */
static const struct gauge usage[] = {
    { "jobs", "mpiacct_usage_jobs", "Jobs recorded", NULL },
    { "node_time", "mpiacct_usage_node_seconds", "Their node time", NULL },
    { "measured_time", "mpiacct_usage_measured_node_seconds", "The part of it with MPI data",
      NULL },
    { "mpi_time", "mpiacct_usage_mpi_node_seconds", "The part of it in MPI", NULL },
    { "p2p_bytes", "mpiacct_usage_p2p_bytes", "Point-to-point payload", NULL },
    { "offnode_bytes", "mpiacct_usage_offnode_bytes", "The part of it that left its node", NULL },
    { "coll_bytes", "mpiacct_usage_collective_bytes", "Payload handed to collectives", NULL },
    { "useful_time", "mpiacct_usage_useful_rank_seconds", "Rank time outside MPI", NULL },
    { "imbalance_time", "mpiacct_usage_imbalance_rank_seconds", "Rank time lost to imbalance",
      NULL },
    { "communication_time", "mpiacct_usage_communication_rank_seconds",
      "Rank time lost to communication", NULL },
    { "parallel_eff", "mpiacct_usage_parallel_efficiency_ratio", "ParallelEff so far", NULL },
    { "load_balance", "mpiacct_usage_load_balance_ratio", "LoadBalance so far", NULL },
    { "comm_eff", "mpiacct_usage_communication_efficiency_ratio", "CommEff so far", NULL },
    { 0 },
};

static const struct gauge measured[] = {
    { "share", "mpiacct_measured_ratio", "Node time with MPI data, of today's and yesterday's",
      NULL },
    { 0 },
};

static const struct gauge switches[] = {
    { "time", "mpiacct_nettest_last_time_seconds", "When the last network test ended", NULL },
    { "slow_uplink", "mpiacct_nettest_slow_uplink", "Whether it found the uplink slow", NULL },
    { "uplink_bandwidth", "mpiacct_nettest_uplink_bytes_per_second",
      "What one pair of ranks got across the uplink", NULL },
    { "latency", "mpiacct_nettest_latency_seconds", "Its ring-latency", NULL },
    { "bandwidth", "mpiacct_nettest_bandwidth_bytes_per_second", "Its ring-bandwidth", NULL },
    { "latency_slowdown", "mpiacct_nettest_slowdown_ratio", "How many times worse than usual",
      "test=\"ring-latency\"" },
    { "bandwidth_slowdown", "mpiacct_nettest_slowdown_ratio", NULL, "test=\"ring-bandwidth\"" },
    { 0 },
};

static const struct gauge slow_nodes[] = {
    { "slow_nodes", "mpiacct_nettest_slow_nodes", "Nodes that their last test found slow", NULL },
    { "is_slow", "mpiacct_nettest_slow_node_info", "Some of those nodes", NULL },
    { 0 },
};

static const struct gauge deliveries[] = {
    { "dropped", "mpiacct_dropped_bundles", "Bundles that full outboxes have dropped", NULL },
    { "missing_after_failure", "mpiacct_missing_bundles",
      "Bundles that the jobs which ended in the last day lack", "cause=\"node_failure\"" },
    { "missing_otherwise", "mpiacct_missing_bundles", NULL, "cause=\"other\"" },
    { 0 },
};

static const struct gauge dropping_nodes[] = {
    { "dropped", "mpiacct_node_dropped_bundles", "The same for the nodes that dropped most", NULL },
    { 0 },
};

static const struct gauge silence[] = {
    { "silent_nodes", "mpiacct_silent_nodes", "Nodes that owe a bundle and have sent none since",
      NULL },
    { "is_silent", "mpiacct_silent_node_info", "Some of those nodes", NULL },
    { 0 },
};

struct sample {
    const struct gauge *gauge;
    const char *labels;
    double value;
};

/* Prometheus needs all samples of a metric to be adjacent, so rows are kept until the last. */
struct samples {
    const struct gauge *gauges;
    bool is_escaped; /* the query has done that to its labels */
    struct arena arena;
    LIST(struct sample) list;
};

static const char *escape(struct arena *arena, const char *text)
{
    char *escaped = arena_alloc(arena, 2 * strlen(text) + 1, 1), *end = escaped;

    for (; *text; text++) {
        if (strchr("\\\"\n", *text))
            *end++ = '\\';
        *end++ = (char)(*text == '\n' ? 'n' : *text);
    }
    return escaped;
}

/* These columns become labels, where a row has them. */
static const char *labels_of(struct samples *samples, const struct row *row)
{
    static const char *const names[] = { "cluster", "partition", "switch", "node" };
    struct arena *arena = &samples->arena;
    const char *labels = "";

    for (size_t i = 0; i < LENGTH(names); i++) {
        const char *text = row_text(row, names[i]);
        if (text)
            labels = arena_printf(arena, "%s%s%s=\"%s\"", labels, *labels ? "," : "", names[i],
                                  samples->is_escaped ? text : escape(arena, text));
    }
    return labels;
}

static int take_row(void *context, const struct row *row)
{
    struct samples *samples = context;
    const char *labels = labels_of(samples, row);

    for (const struct gauge *gauge = samples->gauges; gauge->column; gauge++) {
        const double value = row_number(row, gauge->column);
        if (!isnan(value))
            *LIST_ADD(&samples->arena, &samples->list) = (struct sample){ gauge, labels, value };
    }
    return 0;
}

static void print_and_free(struct evbuffer *out, struct samples *samples)
{
    for (const struct gauge *gauge = samples->gauges; gauge->column; gauge++) {
        if (gauge->help)
            evbuffer_add_printf(out, "# HELP %s %s.\n# TYPE %s gauge\n", gauge->name, gauge->help,
                                gauge->name);
        EACH (sample, samples->list)
            if (sample->gauge == gauge)
                evbuffer_add_printf(out, "%s{%s%s%s} %.15g\n", gauge->name, sample->labels,
                                    gauge->own_label ? "," : "",
                                    gauge->own_label ? gauge->own_label : "", sample->value);
    }
    arena_free(&samples->arena);
}

static int print_usage(struct evbuffer *out, struct store *store, struct error *err)
{
    struct samples samples = { .gauges = usage, .is_escaped = true };
    const struct query query = { .name = "site_metrics", .on_row = take_row, .context = &samples };
    const int status = store_query(store, &query, &(struct caller){ .sees_all = true }, err);

    print_and_free(out, &samples);
    return status;
}

static int print_rows(struct evbuffer *out, struct store *store, const struct gauge *gauges,
                      const char *file, const struct binding *values, size_t count,
                      struct error *err)
{
    struct samples samples = { .gauges = gauges };
    const int status = sql_each(store, file, values, count, take_row, &samples, err);

    print_and_free(out, &samples);
    return status;
}

static int print_silence(struct evbuffer *out, struct store *store, int64_t grace_seconds,
                         struct error *err)
{
    struct samples samples = { .gauges = silence };
    const int status =
        silent_nodes_find(store, grace_seconds, METRICS_MAX_NODES, take_row, &samples, err);

    print_and_free(out, &samples);
    return status;
}

int site_metrics_print(struct evbuffer *out, struct store *store, int64_t grace_seconds,
                       struct error *err)
{
    const struct binding service = { ":service_uid", sql_integer(geteuid()) };
    const struct binding most_switches = { ":most", sql_integer(METRICS_MAX_SWITCHES) };
    const struct binding most_nodes = { ":most", sql_integer(METRICS_MAX_NODES) };
    const struct binding grace = { ":grace", sql_integer(grace_seconds) };

    if (print_usage(out, store, err) != 0 ||
        print_rows(out, store, measured, "metrics/measured.sql", NULL, 0, err) != 0 ||
        print_rows(out, store, switches, "metrics/switches.sql", SQL_BIND(service, most_switches),
                   err) != 0 ||
        print_rows(out, store, slow_nodes, "metrics/slow_nodes.sql", SQL_BIND(service, most_nodes),
                   err) != 0 ||
        print_rows(out, store, deliveries, "metrics/deliveries.sql", SQL_BIND(grace), err) != 0 ||
        print_rows(out, store, dropping_nodes, "metrics/dropping_nodes.sql", SQL_BIND(most_nodes),
                   err) != 0)
        return -1;
    return print_silence(out, store, grace_seconds, err);
}
