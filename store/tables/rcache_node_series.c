/* Series summed over a node. This is in C because a large job has too many points for SQL. */
#include <string.h>
#include <sys/param.h>

#include "store/rcache_slots.h"

static void add_slot(struct rcache_slot *sum, const struct rcache_slot *slot)
{
    sum->start_ms = MIN(sum->start_ms, slot->start_ms);
    sum->end_ms = MAX(sum->end_ms, slot->end_ms);
    sum->processes += slot->processes;
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        sum->point.figures[figure] =
            count_add(sum->point.figures[figure], slot->point.figures[figure]);
    sum->top_regions = MAX(sum->top_regions, slot->top_regions);
    sum->top_bytes = MAX(sum->top_bytes, slot->top_bytes);
    sum->hits_approximate |= slot->hits_approximate;
}

static int compare_slots(const void *left, const void *right)
{
    const struct rcache_slot *one = left, *other = right;

    return one->slot != other->slot ? COMPARE(one->slot, other->slot)
                                    : strcmp(one->cache, other->cache);
}

static int fill(struct table_rows *rows, struct error *err)
{
    struct rcache_slots slots = { 0 };

    if (rcache_slots_read(rows, &slots, err) != 0)
        return -1;
    LIST_SORT(&slots, compare_slots);
    for (size_t next = 0; next < slots.count;) {
        struct rcache_slot *sum = &slots.items[next++];

        while (next < slots.count && compare_slots(sum, &slots.items[next]) == 0)
            add_slot(sum, &slots.items[next++]);
        rcache_slot_cells(rows, sum);
    }
    return 0;
}

/* The caches of each name over time: see struct rcache_slot. */
const struct bundle_table bundle_table_rcache_node_series = {
    RCACHE_SLOT_COLUMNS,
    SECTION_RCACHE,
    fill,
};
