#include "common/bundle/usage.h"

#include "common/bundle/bundle.h"

static void tcp_code(struct codec *codec, struct tcp_usage *tcp)
{
    codec_count(codec, &tcp->local_bytes);
    codec_count(codec, &tcp->sent_bytes);
    codec_count(codec, &tcp->wire_bytes);
    codec_count(codec, &tcp->recv_bytes);
    codec_count(codec, &tcp->retransmits);
    codec_count(codec, &tcp->busy_ns);
    codec_count(codec, &tcp->receiver_ns);
    codec_count(codec, &tcp->rtt_ns);
    codec_count(codec, &tcp->least_rtt_ns);
    codec_text(codec, &tcp->interface);
    codec_count(codec, &tcp->link_rate);
    codec_count(codec, &tcp->delivery_rate);
}

static void usage_code(struct codec *codec, struct rank_usage *usage)
{
    codec_u32(codec, &usage->pid);
    codec_count(codec, &usage->start_ns);
    codec_count(codec, &usage->total_cpu_ns);
    codec_count(codec, &usage->max_rss_bytes);
    codec_count(codec, &usage->sampled_ns);
    codec_count(codec, &usage->cpu_ns);
    codec_count(codec, &usage->wait_ns);
    codec_count(codec, &usage->all_wait_ns);
    codec_count(codec, &usage->threads);
    codec_count(codec, &usage->busy_threads);
    codec_text(codec, &usage->cpus);
    codec_bool(codec, &usage->has_verbs);
    codec_bool(codec, &usage->has_fabric);
    tcp_code(codec, &usage->tcp);
    codec_text(codec, &usage->settings);
    codec_end_added(codec, codec_begin_added(codec), &usage->unread);
}

static void code(struct codec *codec, void *data)
{
    struct usage_section *section = data;

    codec_list(codec, &section->ranks);
    EACH (usage, section->ranks)
        usage_code(codec, usage);
    codec_count(codec, &section->node_cpus);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

static int by_process(const void *left_item, const void *right_item)
{
    const struct rank_usage *left = left_item, *right = right_item;

    return left->pid != right->pid ? COMPARE(left->pid, right->pid)
                                   : COMPARE(left->start_ns, right->start_ns);
}

static struct rank_usage *find(const struct usage_section *section, const struct rank_record *rank)
{
    const struct rank_usage wanted = { .pid = rank->pid, .start_ns = rank->start_ns };

    if (!section || !section->ranks.count)
        return NULL;
    return bsearch(&wanted, section->ranks.items, section->ranks.count, sizeof wanted, by_process);
}

const struct rank_usage *usage_of(const struct bundle *bundle, const struct rank_record *rank)
{
    return find(bundle_find(bundle, &data_kind_usage), rank);
}

static void merge(struct bundle *bundle, void *data)
{
    struct usage_section *section = data;
    const struct rank_record *speaker = NULL;

    LIST_SORT(&section->ranks, by_process);
    EACH (rank, bundle->ranks) {
        struct rank_usage *usage = find(section, rank);
        if (usage && speaker && speaker->world == rank->world)
            usage->settings = NULL;
        else if (usage)
            speaker = rank;
    }
}

const struct data_kind data_kind_usage = {
    .tag = TAG_USAGE,
    .size = sizeof(struct usage_section),
    .code = code,
    .merge = merge,
};
