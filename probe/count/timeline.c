#include "probe/count/timeline.h"

#include <stdatomic.h>
#include <sys/param.h>

static void set_thinning(struct dump_thread *record, uint32_t thinning)
{
    atomic_signal_fence(memory_order_seq_cst);
    record->thinning = thinning;
    atomic_signal_fence(memory_order_seq_cst);
}

static void thin(struct dump_thread *record)
{
    const uint32_t odd = record->first & 1;

    set_thinning(record, 1);
    for (uint32_t i = 1; i < record->count; i++) {
        const struct dump_point from = record->points[i];
        struct dump_point *to = &record->points[(i + odd) / 2];
        record->points[i] = (struct dump_point){ 0 };
        for (int kind = 0; kind < DUMP_TRAFFIC_KINDS; kind++)
            to->bytes[kind] += from.bytes[kind];
        to->mpi_ns += from.mpi_ns;
    }
    record->count = (record->count - 1 + odd) / 2 + 1;
    record->first /= 2;
    record->shift++;
    set_thinning(record, 0);
}

static uint64_t index_of(const struct dump_thread *record, uint64_t time_ns)
{
    const uint64_t interval = time_ns >> (DUMP_POINT_SHIFT + record->shift);

    return interval > record->first ? interval - record->first : 0;
}

struct dump_point *timeline_advance(struct dump_thread *record, uint64_t now_ns, uint64_t busy_ns)
{
    if (record->count == 0) {
        record->first = now_ns >> DUMP_POINT_SHIFT;
        record->count = 1;
    }
    while (index_of(record, now_ns) >= DUMP_POINTS)
        thin(record);

    const uint32_t present = (uint32_t)index_of(record, now_ns);
    record->count = MAX(record->count, present + 1);
    record->seen_ns = now_ns;
    for (uint32_t index = present; busy_ns > 0; index--) {
        const uint64_t start_ns = (record->first + index) << (DUMP_POINT_SHIFT + record->shift);
        const uint64_t share = index == 0 ? busy_ns : MIN(busy_ns, now_ns - start_ns);
        record->points[index].mpi_ns += share;
        busy_ns -= share;
        now_ns = start_ns;
    }
    return &record->points[present];
}
