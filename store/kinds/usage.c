/* Rows for what the kernel said of a node's ranks: for each world, and summed for the step. */
#include "common/bundle/usage.h"

#include <string.h>
#include <sys/param.h>

#include "common/bundle/ports.h"
#include "common/bundle/transport.h"
#include "common/bundle/work.h"
#include "common/ranklist.h"
#include "store/crowding.h"
#include "store/statement.h"

enum { MOST_SETTINGS = 256 };

/* In a maximum, UNKNOWN is the largest value, so it wins. */
struct summary {
    uint64_t ranks;
    struct rank_usage sum; /* of max_rss_bytes, the most of one rank */
    uint64_t most_wait_ns, most_busy_ns;
    struct ranklist waiting;
    struct tcp_usage chief; /* of the rank that sent the most */
};

static void add_tcp(struct summary *summary, const struct tcp_usage *tcp)
{
    struct tcp_usage *sum = &summary->sum.tcp;

    sum->local_bytes = count_add(sum->local_bytes, tcp->local_bytes);
    sum->sent_bytes = count_add(sum->sent_bytes, tcp->sent_bytes);
    sum->wire_bytes = count_add(sum->wire_bytes, tcp->wire_bytes);
    sum->retransmits = count_add(sum->retransmits, tcp->retransmits);
    sum->busy_ns = count_add(sum->busy_ns, tcp->busy_ns);
    sum->receiver_ns = count_add(sum->receiver_ns, tcp->receiver_ns);
    summary->most_busy_ns = MAX(summary->most_busy_ns, tcp->busy_ns);
    if (summary->ranks == 0 || tcp->sent_bytes > summary->chief.sent_bytes)
        summary->chief = *tcp;
}

static void add_rank(struct arena *arena, struct summary *summary, uint32_t rank,
                     const struct rank_usage *usage)
{
    struct rank_usage *sum = &summary->sum;

    sum->total_cpu_ns = count_add(sum->total_cpu_ns, usage->total_cpu_ns);
    sum->max_rss_bytes = MAX(sum->max_rss_bytes, usage->max_rss_bytes);
    sum->sampled_ns = count_add(sum->sampled_ns, usage->sampled_ns);
    sum->cpu_ns = count_add(sum->cpu_ns, usage->cpu_ns);
    sum->wait_ns = count_add(sum->wait_ns, usage->wait_ns);
    sum->busy_threads = count_add(sum->busy_threads, usage->busy_threads);
    summary->most_wait_ns = MAX(summary->most_wait_ns, usage->wait_ns);
    if (usage->wait_ns != UNKNOWN && usage->wait_ns > usage->sampled_ns / 10)
        *LIST_ADD(arena, &summary->waiting.ranks) = rank;
    add_tcp(summary, &usage->tcp);
    summary->ranks++;
}

static struct summary summarise(struct bundle *bundle, const struct rank_record *ranks,
                                size_t count)
{
    struct summary summary = { 0 };

    for (const struct rank_record *rank = ranks; rank < ranks + count; rank++) {
        const struct rank_usage *usage = usage_of(bundle, rank);
        if (usage)
            add_rank(&bundle->arena, &summary, rank->rank, usage);
    }
    return summary;
}

static const struct rank_usage *usage_of_busiest(const struct bundle *bundle,
                                                 const struct part *part)
{
    struct work work;

    if (work_of(part->ranks, part->count, &work))
        for (const struct rank_record *rank = part->ranks; rank < part->ranks + part->count; rank++)
            if (rank->rank == work.most.rank)
                return usage_of(bundle, rank);
    return NULL;
}

static int add_node(const struct load *load, const struct part *part, const struct summary *summary,
                    struct error *err)
{
    struct bundle *bundle = load->bundle;
    const struct usage_section *section = bundle_find(bundle, &data_kind_usage);
    const struct rank_usage *sum = &summary->sum, *busiest = usage_of_busiest(bundle, part);
    const struct crowding crowding = crowding_of(bundle, part);
    const struct transports transports = transports_of(bundle, part->ranks, part->count);
    const char *waiting = summary->waiting.ranks.count
                              ? ranklist_format(&bundle->arena, summary->waiting.ranks.items,
                                                summary->waiting.ranks.count)
                              : NULL;

    return sql_run(
        load->store, "load/usage/add_node.sql",
        SQL_BIND({ ":part", sql_integer(part->id) }, { ":bundle", sql_integer(load->bundle_id) },
                 { ":ranks", sql_count(summary->ranks) },
                 { ":sampled_time", sql_seconds(sum->sampled_ns) },
                 { ":cpu_time", sql_seconds(sum->cpu_ns) },
                 { ":cpu_wait", sql_seconds(sum->wait_ns) },
                 { ":most_cpu_wait", sql_seconds(summary->most_wait_ns) },
                 { ":busiest_cpu_time", sql_seconds(busiest ? busiest->cpu_ns : UNKNOWN) },
                 { ":busiest_cpu_wait", sql_seconds(busiest ? busiest->wait_ns : UNKNOWN) },
                 { ":waiting_ranks", sql_text(waiting) },
                 { ":node_cpus", sql_count(section->node_cpus) },
                 { ":busy_threads", sql_count(sum->busy_threads) },
                 { ":crowded_cpus", sql_text(crowding.crowded_cpus) },
                 { ":crowded_cpu_count", sql_count(crowding.crowded_cpu_count) },
                 { ":crowded_ranks", sql_text(crowding.crowded_ranks) },
                 { ":crowded_threads", sql_count(crowding.crowded_threads) },
                 { ":local_transport", sql_count(transports.local) },
                 { ":remote_transport", sql_count(transports.remote) },
                 { ":local_tcp_bytes", sql_count(sum->tcp.local_bytes) },
                 { ":tcp_bytes", sql_count(sum->tcp.sent_bytes) },
                 { ":tcp_retransmits", sql_count(sum->tcp.retransmits) },
                 { ":tcp_busy_time", sql_seconds(sum->tcp.busy_ns) },
                 { ":most_tcp_busy_time", sql_seconds(summary->most_busy_ns) },
                 { ":tcp_receiver_time", sql_seconds(sum->tcp.receiver_ns) },
                 { ":tcp_rtt", sql_seconds(summary->chief.rtt_ns) },
                 { ":tcp_least_rtt", sql_seconds(summary->chief.least_rtt_ns) },
                 { ":tcp_link_rate", sql_count(summary->chief.link_rate) },
                 { ":tcp_delivery_rate", sql_count(summary->chief.delivery_rate) }),
        err);
}

/* Rank 0's settings replace those of a node that came sooner. */
static int add_settings(const struct load *load, const struct part *part, struct error *err)
{
    const struct rank_usage *usage = usage_of(load->bundle, part->ranks);
    const struct value world = sql_integer(part->world);
    int64_t other_nodes;

    if (!usage || !usage->settings)
        return 0;
    if (sql_find(load->store, "load/usage/has_node.sql", SQL_BIND({ ":world", world }),
                 &other_nodes, err) != 0)
        return -1;
    if (other_nodes && part->ranks->rank != 0)
        return 0;
    if (sql_run(load->store, "load/usage/forget_settings.sql", SQL_BIND({ ":world", world }),
                err) != 0)
        return -1;

    char *rest = arena_printf(&load->bundle->arena, "%s", usage->settings);
    for (int count = 0; rest && count < MOST_SETTINGS; count++) {
        char *value = strsep(&rest, "\n");
        const char *name = strsep(&value, "=");
        if (value && sql_run(load->store, "load/usage/add_setting.sql",
                             SQL_BIND({ ":world", world }, { ":name", sql_text(name) },
                                      { ":value", sql_text(value) }),
                             err) != 0)
            return -1;
    }
    return 0;
}

static int load_part(const struct load *load, const struct part *part, struct error *err)
{
    const struct summary summary = summarise(load->bundle, part->ranks, part->count);

    if (summary.ranks == 0)
        return 0;
    return add_settings(load, part, err) != 0 ? -1 : add_node(load, part, &summary, err);
}

/* The ports count once, however many of the node's worlds used them. */
static int load_step(const struct load *load, struct error *err)
{
    struct bundle *bundle = load->bundle;
    const struct ports_section *ports = bundle_find(bundle, &data_kind_ports);
    const struct summary summary = summarise(bundle, bundle->ranks.items, bundle->ranks.count);
    uint64_t local = 0, remote = 0, wire_bytes = summary.sum.tcp.wire_bytes;

    if (summary.ranks == 0)
        return 0;
    for (size_t first = 0, count; first < bundle->ranks.count; first += count) {
        count = bundle_world_ranks(bundle, &bundle->ranks.items[first]);
        const struct transports own = transports_of(bundle, &bundle->ranks.items[first], count);
        local |= own.local;
        remote |= own.remote;
    }
    if (remote & TRANSPORT_RDMA)
        wire_bytes = remote == UNKNOWN
                         ? UNKNOWN
                         : count_add(wire_bytes, ports_moved(bundle, PORT_SENT_BYTES));
    return sql_run(
        load->store, "load/usage/add_to_step.sql",
        SQL_BIND({ ":step", sql_integer(load->step) }, { ":ranks", sql_count(summary.ranks) },
                 { ":total_cpu", sql_seconds(summary.sum.total_cpu_ns) },
                 { ":max_rss", sql_count(summary.sum.max_rss_bytes) },
                 { ":wire_bytes", sql_count(wire_bytes) },
                 { ":wire_shared", sql_integer(remote & TRANSPORT_RDMA && ports && ports->shared) },
                 /* What is known of one kind is not lost with the other. */
                 { ":transport", sql_count(remote | (local == UNKNOWN && remote ? 0 : local)) }),
        err);
}

const struct store_kind store_kind_usage = {
    .data = &data_kind_usage,
    .load_part = load_part,
    .load = load_step,
};
