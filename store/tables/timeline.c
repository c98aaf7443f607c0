#include <sys/param.h>

#include "store/table.h"

/* For how long the bundle's ranks lived in an interval, summed over their busy threads. */
static uint64_t rank_ns(const struct bundle *bundle, uint64_t start_ns, uint64_t interval_ns)
{
    uint64_t sum = 0;

    EACH (rank, bundle->ranks) {
        uint64_t rank_end = count_add(rank->start_ns, rank->wall_ns);
        uint64_t from = MAX(start_ns, rank->start_ns), to = MIN(start_ns + interval_ns, rank_end);
        uint64_t lived = to - MIN(from, to);
        sum =
            count_add(sum, rank_end == UNKNOWN ? UNKNOWN : lived * (1 + rank->extra_busy_threads));
    }
    return sum;
}

static int fill(struct table_rows *rows, struct error *err)
{
    const struct timeline *timeline = &rows->bundle.timeline;
    uint64_t interval_ns = TIMELINE_BASE_NS << timeline->shift, slot = timeline->first;

    (void)err;
    EACH (point, timeline->points) {
        cell_count(rows, timeline->shift);
        cell_count(rows, slot);
        cell_seconds(rows, slot * interval_ns);
        cell_seconds(rows, interval_ns);
        cell_count(rows, point->p2p_bytes);
        cell_count(rows, point->coll_bytes);
        cell_count(rows, point->rma_bytes);
        cell_seconds(rows, point->mpi_ns);
        cell_seconds(rows, rank_ns(&rows->bundle, slot++ * interval_ns, interval_ns));
    }
    return 0;
}

/* To merge nodes at a coarser shift s, group by slot >> (s - shift). */
const struct bundle_table bundle_table_timeline = {
    "shift, slot, start_time, interval, p2p_bytes, coll_bytes, rma_bytes, mpi_time, rank_time",
    SECTION_TIMELINE | SECTION_RANKS,
    fill,
};
