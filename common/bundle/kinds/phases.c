#include "common/bundle/phases.h"

#include "common/bundle/bundle.h"

static void phases_code(struct codec *codec, struct phases *phases)
{
    codec_u64(codec, &phases->world);
    codec_count(codec, &phases->ranks);
    codec_u32(codec, &phases->shift);
    codec_u64(codec, &phases->first);
    codec_list(codec, &phases->points);

    const struct timeline span = { phases->shift, phases->first,
                                   .points.count = phases->points.count };
    codec_require(codec, timeline_is_valid(&span) && phases->points.count <= TIMELINE_MAX_POINTS,
                  "the phases are out of range");
    EACH (point, phases->points) {
        codec_below(codec, &point->most, PHASE_WHOLE + 1);
        codec_below(codec, &point->rank, MAX_WORLD_SIZE);
        codec_below(codec, &point->second, point->most + 1);
    }
    codec_end_added(codec, codec_begin_added(codec), &phases->unread);
}

static void code(struct codec *codec, void *data)
{
    struct phases_section *section = data;

    codec_list(codec, &section->worlds);
    EACH (phases, section->worlds)
        phases_code(codec, phases);
    codec_end_added(codec, codec_begin_added(codec), &section->unread);
}

static int by_process(const void *left_item, const void *right_item)
{
    const struct process_phases *left = left_item, *right = right_item;

    return left->pid != right->pid ? COMPARE(left->pid, right->pid)
                                   : COMPARE(left->start_ns, right->start_ns);
}

static void merge(struct bundle *bundle, void *data)
{
    struct phases_section *section = data;
    struct phases *sum = NULL;

    if (!section->processes.count)
        return;
    LIST_SORT(&section->processes, by_process);
    EACH (rank, bundle->ranks) {
        const struct process_phases *process = bsearch(
            &(struct process_phases){ .pid = rank->pid, .start_ns = rank->start_ns },
            section->processes.items, section->processes.count, sizeof *process, by_process);
        if (!process)
            continue;
        if (!sum || sum->world != rank->world)
            sum = LIST_ADD(&bundle->arena, &section->worlds);
        sum->world = rank->world;
        phases_add(&bundle->arena, sum, &process->phases);
    }
    section->processes.count = 0;
}

const struct data_kind data_kind_phases = {
    .tag = TAG_PHASES,
    .size = sizeof(struct phases_section),
    .code = code,
    .merge = merge,
};
