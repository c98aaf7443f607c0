#include "common/bundle/regions.h"

#include <string.h>
#include <sys/param.h>

#include "common/bundle/bundle.h"

static void region_code(struct codec *codec, struct region_record *region)
{
    codec_u64(codec, &region->world);
    codec_text(codec, &region->name);
    codec_require(codec, region->name != NULL, "a region has no name");
    codec_count(codec, &region->ranks);
    codec_count(codec, &region->calls);
    codec_count(codec, &region->time_ns);
    codec_count(codec, &region->mpi_ns);
    codec_count(codec, &region->p2p_msgs);
    codec_count(codec, &region->p2p_bytes);
    codec_count(codec, &region->coll_bytes);
    codec_count(codec, &region->longest_ns);
    codec_count(codec, &region->most_useful_ns);
    codec_u32(codec, &region->most_useful_rank);
    codec_bool(codec, &region->estimated);
    codec_bool(codec, &region->threaded);
    codec_count(codec, &region->unended);
    codec_count(codec, &region->unbegun);
    codec_end_added(codec, codec_begin_added(codec), &region->unread);
}

static void code(struct codec *codec, void *data)
{
    struct regions_section *section = data;

    codec_list(codec, &section->regions);
    EACH (region, section->regions)
        region_code(codec, region);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

static int by_world_and_name(const void *left_item, const void *right_item)
{
    const struct region_record *left = left_item, *right = right_item;

    return left->world != right->world ? COMPARE(left->world, right->world)
                                       : strcmp(left->name, right->name);
}

/* UNKNOWN is the largest value, so it wins. Of two equal ranks the lower does. */
static void add_rank(struct region_record *sum, const struct region_record *more)
{
    sum->ranks = count_add(sum->ranks, more->ranks);
    sum->longest_ns = MAX(sum->longest_ns, more->longest_ns);
    if (more->most_useful_ns > sum->most_useful_ns ||
        (more->most_useful_ns == sum->most_useful_ns &&
         more->most_useful_rank < sum->most_useful_rank)) {
        sum->most_useful_ns = more->most_useful_ns;
        sum->most_useful_rank = more->most_useful_rank;
    }
}

static void add(struct region_record *sum, const struct region_record *more,
                enum region_parts parts)
{
    sum->threaded |= more->threaded || (parts == REGION_THREADS && sum->ranks && more->ranks);
    sum->calls = count_add(sum->calls, more->calls);
    sum->time_ns = count_add(sum->time_ns, more->time_ns);
    sum->mpi_ns = count_add(sum->mpi_ns, more->mpi_ns);
    sum->p2p_msgs = count_add(sum->p2p_msgs, more->p2p_msgs);
    sum->p2p_bytes = count_add(sum->p2p_bytes, more->p2p_bytes);
    sum->coll_bytes = count_add(sum->coll_bytes, more->coll_bytes);
    sum->estimated |= more->estimated;
    sum->unended = count_add(sum->unended, more->unended);
    sum->unbegun = count_add(sum->unbegun, more->unbegun);
    if (parts == REGION_RANKS)
        add_rank(sum, more);
    else
        sum->ranks |= more->ranks;
}

void regions_join(struct region_list *regions, enum region_parts parts)
{
    size_t kept = 0;

    LIST_SORT(regions, by_world_and_name);
    EACH (region, *regions) {
        if (kept > 0 && by_world_and_name(region, &regions->items[kept - 1]) == 0)
            add(&regions->items[kept - 1], region, parts);
        else
            regions->items[kept++] = *region;
    }
    regions->count = kept;
}

static const struct rank_record *find_rank(const struct bundle *bundle,
                                           const struct process_regions *process)
{
    EACH (rank, bundle->ranks)
        if (rank->pid == process->pid && rank->start_ns == process->start_ns)
            return rank;
    return NULL;
}

static void merge(struct bundle *bundle, void *data)
{
    struct regions_section *section = data;

    EACH (process, section->processes) {
        const struct rank_record *rank = find_rank(bundle, process);
        if (!rank)
            continue;
        EACH (region, process->regions) {
            region->world = rank->world;
            *LIST_ADD(&bundle->arena, &section->regions) = *region;
        }
    }
    regions_join(&section->regions, REGION_RANKS);
    section->processes.count = 0;
}

const struct data_kind data_kind_regions = {
    .tag = TAG_REGIONS,
    .size = sizeof(struct regions_section),
    .code = code,
    .merge = merge,
};
