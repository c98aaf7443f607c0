#include "store/rcache_slots.h"

static int fill(struct table_rows *rows, struct error *err)
{
    struct rcache_slots slots = { 0 };

    if (rcache_slots_read(rows, &slots, err) != 0)
        return -1;
    EACH (slot, slots) {
        cell_count(rows, slot->rank);
        rcache_slot_cells(rows, slot);
    }
    return 0;
}

/* Each cache of each process over time: see struct rcache_slot. */
const struct bundle_table bundle_table_rcache_series = {
    "rank, " RCACHE_SLOT_COLUMNS,
    SECTION_RCACHE,
    fill,
};
