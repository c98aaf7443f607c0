#include "store/rcache_slots.h"

#include "store/statement.h"

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static void add_point(struct rcache_slot *slot, const struct rcache_point *point,
                      const struct rcache_point *previous)
{
    for (int level = 0; level < RCACHE_LEVELS; level++)
        slot->point.figures[level] = point->figures[level];
    for (int event = RCACHE_LEVELS; event < RCACHE_FIGURES; event++) {
        uint64_t count = point->figures[event];

        slot->point.figures[event] =
            count == UNKNOWN ? UNKNOWN
                             : slot->point.figures[event] + count - previous->figures[event];
    }
    slot->top_regions = point->figures[RCACHE_REGIONS];
    slot->top_bytes = point->figures[RCACHE_BYTES];
}

static void add_cache(struct arena *arena, struct rcache_slots *slots, uint64_t rank,
                      const struct rcache_cache *cache, uint64_t slot_ms)
{
    const struct rcache_series *series = &cache->series;
    uint64_t step_ms = (uint64_t)series->interval_ms << series->shift;
    uint64_t start_ms = cache->start_ms, end_ms = count_add(start_ms, cache->lifetime_ms);
    struct rcache_point previous = { 0 };
    struct rcache_slot *slot = NULL;

    for (size_t i = 0; i < series->points.count && end_ms != UNKNOWN; i++) {
        uint64_t due_ms = (series->first + i + 1) * step_ms, index = (due_ms - 1) / slot_ms;

        if (!slot || slot->slot != index) {
            uint64_t from_ms = slot ? slot->end_ms : start_ms;

            slot = LIST_ADD(arena, slots);
            *slot =
                (struct rcache_slot){ rank,           cache->name,
                                      index,          from_ms,
                                      .processes = 1, .hits_approximate = cache->hits_approximate };
        }
        /* The last point is the cache's end, even if the sampler had fallen behind. */
        slot->end_ms = i + 1 == series->points.count ? end_ms : clamp(due_ms, start_ms, end_ms);
        add_point(slot, &series->points.items[i], &previous);
        previous = series->points.items[i];
    }
}

int rcache_slots_read(struct table_rows *rows, struct rcache_slots *slots, struct error *err)
{
    int64_t slot_ms;

    if (sql_find(rows->store, "store/rcache_interval.sql",
                 SQL_BIND({ ":bundle", sql_integer(rows->bundle_id) }), &slot_ms, err) != 0)
        return -1;
    EACH (process, bundle_rcache(&rows->bundle)->processes)
        EACH (cache, process->caches)
            if (slot_ms > 0 && cache->name)
                add_cache(&rows->bundle.arena, slots, process->rank, cache, (uint64_t)slot_ms);
    return 0;
}

void rcache_slot_cells(struct table_rows *rows, const struct rcache_slot *slot)
{
    cell_text(rows, slot->cache);
    cell_count(rows, slot->slot);
    cell_count(rows, slot->start_ms);
    cell_count(rows, slot->end_ms);
    cell_count(rows, slot->processes);
    for (int figure = 0; figure < RCACHE_FIGURES; figure++)
        cell_count(rows, slot->point.figures[figure]);
    cell_count(rows, slot->top_regions);
    cell_count(rows, slot->top_bytes);
    cell_count(rows, slot->hits_approximate);
}
