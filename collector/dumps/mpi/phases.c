#include "collector/dumps/mpi/phases.h"

#include <sys/param.h>

#include "common/bundle/phases.h"
#include "common/bundle/work.h"

/* NULL if its timeline cannot be read. */
static const struct dump_thread *find_caller(const struct dump_records *records)
{
    EACH (item, records->threads) {
        const struct dump_thread *thread = *item;
        const struct timeline span = { thread->shift, thread->first,
                                       .points.count = thread->count };
        if (thread->call != OP_NONE)
            return !thread->thinning && timeline_is_valid(&span) ? thread : NULL;
    }
    return NULL;
}

void dump_add_phases(struct bundle *bundle, const struct rank_record *rank,
                     const struct dump_records *records)
{
    const struct dump_thread *thread = find_caller(records);
    uint64_t mpi_ns[TIMELINE_MAX_POINTS] = { 0 };

    if (!thread || rank->world_size < 2 || rank->extra_threads > 0 || rank->paused_ns > 0 ||
        rank_useful_ns(rank) == UNKNOWN || count_add(rank->start_ns, rank->wall_ns) == UNKNOWN)
        return;

    const uint64_t stuck_ns = rank->state == RANK_IN_CALL ? rank->stuck.calls.items->stuck_ns : 0;
    const uint64_t end_ns = rank->start_ns + rank->wall_ns - MIN(stuck_ns, rank->wall_ns);
    struct phases phases = { .ranks = 1, .shift = thread->shift };
    while ((end_ns >> (DUMP_POINT_SHIFT + phases.shift)) -
               (rank->start_ns >> (DUMP_POINT_SHIFT + phases.shift)) >=
           TIMELINE_MAX_POINTS)
        phases.shift++;
    const uint64_t interval_ns = TIMELINE_BASE_NS << phases.shift;
    phases.first = rank->start_ns / interval_ns;

    for (uint32_t i = 0; i < thread->count; i++) {
        const uint64_t index =
            ((thread->first + i) >> (phases.shift - thread->shift)) - phases.first;
        if (index < TIMELINE_MAX_POINTS)
            mpi_ns[index] = count_add(mpi_ns[index], thread->points[i].mpi_ns);
    }
    phases.points.count = end_ns / interval_ns - phases.first + 1;
    phases.points.items =
        arena_alloc(&bundle->arena, phases.points.count, sizeof *phases.points.items);
    for (size_t i = 0; i < phases.points.count; i++) {
        const uint64_t from = (phases.first + i) * interval_ns;
        const uint64_t alive_ns = MIN(from + interval_ns, end_ns) - MAX(from, rank->start_ns);
        const uint64_t useful_ns = alive_ns - MIN(mpi_ns[i], alive_ns);
        phases.points.items[i] = (struct phase_point){
            .most = (uint32_t)(useful_ns / (interval_ns / PHASE_WHOLE)),
            .rank = rank->rank,
        };
    }

    struct phases_section *section = bundle_data(bundle, &data_kind_phases);
    *LIST_ADD(&bundle->arena, &section->processes) =
        (struct process_phases){ rank->pid, rank->start_ns, phases };
}
