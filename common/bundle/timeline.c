#include <sys/param.h>

#include "common/bundle/traffic.h"

/* With intervals this long, 64 bits of nanoseconds hold no more than TIMELINE_MAX_POINTS. */
enum { MAX_SHIFT = 32 };

static uint64_t last_index(const struct timeline *timeline, uint32_t shift)
{
    return (timeline->first + timeline->points.count - 1) >> (shift - timeline->shift);
}

static uint64_t first_index(const struct timeline *timeline, uint32_t shift)
{
    return timeline->first >> (shift - timeline->shift);
}

static void add_points(struct timeline *sum, const struct timeline *part)
{
    for (size_t i = 0; i < part->points.count; i++) {
        uint64_t index = (part->first + i) >> (sum->shift - part->shift);
        const struct timeline_point *from = &part->points.items[i];
        struct timeline_point *to = &sum->points.items[index - sum->first];
        to->p2p_bytes = count_add(to->p2p_bytes, from->p2p_bytes);
        to->coll_bytes = count_add(to->coll_bytes, from->coll_bytes);
        to->rma_bytes = count_add(to->rma_bytes, from->rma_bytes);
        to->mpi_ns = count_add(to->mpi_ns, from->mpi_ns);
    }
}

bool timeline_is_valid(const struct timeline *timeline)
{
    if (timeline->shift > MAX_SHIFT)
        return false;
    uint64_t indexes = (UINT64_MAX / TIMELINE_BASE_NS >> timeline->shift) + 1;
    return timeline->first < indexes && timeline->points.count <= indexes - timeline->first;
}

void timeline_add(struct arena *arena, struct timeline *sum, const struct timeline *part)
{
    if (!part->points.count || !timeline_is_valid(part))
        return;
    const struct timeline *old = sum->points.count ? sum : part;
    struct timeline merged = { .shift = MAX(old->shift, part->shift) };
    for (;; merged.shift++) {
        merged.first = MIN(first_index(old, merged.shift), first_index(part, merged.shift));
        uint64_t last = MAX(last_index(old, merged.shift), last_index(part, merged.shift));
        merged.points.capacity = merged.points.count = last - merged.first + 1;
        if (merged.points.count <= TIMELINE_MAX_POINTS)
            break;
    }
    if (merged.shift != sum->shift || merged.first != sum->first ||
        merged.points.count != sum->points.count) {
        merged.points.items = arena_alloc(arena, merged.points.count, sizeof *merged.points.items);
        add_points(&merged, sum);
        *sum = merged;
    }
    add_points(sum, part);
}

void timeline_code(struct codec *codec, struct timeline *timeline)
{
    codec_u32(codec, &timeline->shift);
    codec_u64(codec, &timeline->first);
    codec_list(codec, &timeline->points);
    codec_require(codec,
                  timeline_is_valid(timeline) && timeline->points.count <= TIMELINE_MAX_POINTS,
                  "the timeline is out of range");
    EACH (point, timeline->points) {
        codec_count(codec, &point->p2p_bytes);
        codec_count(codec, &point->coll_bytes);
        codec_count(codec, &point->rma_bytes);
        codec_count(codec, &point->mpi_ns);
    }

    struct codec_added added = codec_begin_added(codec);
    codec_end_added(codec, added, &timeline->unread);
}
