#include "collector/store/table.h"

static int fill(struct table_rows *rows, struct error *err)
{
    const struct timeline *timeline = &rows->bundle.timeline;
    uint64_t interval_ns = TIMELINE_BASE_NS << timeline->shift, slot = timeline->first;

    (void)err;
    EACH (point, timeline->points) {
        cell_count(rows, timeline->shift);
        cell_count(rows, slot);
        cell_seconds(rows, slot++ * interval_ns);
        cell_seconds(rows, interval_ns);
        cell_count(rows, point->p2p_bytes);
        cell_count(rows, point->coll_bytes);
        cell_count(rows, point->rma_bytes);
        cell_seconds(rows, point->mpi_ns);
    }
    return 0;
}

/* To merge nodes at a coarser shift s, group by slot >> (s - shift). */
const struct bundle_table bundle_table_timeline = {
    "shift, slot, start_time, interval, p2p_bytes, coll_bytes, rma_bytes, mpi_time",
    SECTION_TIMELINE,
    fill,
};
