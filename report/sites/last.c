#include "report/sites/last.h"

#include "report/sites/places.h"

struct loading {
    struct arena *arena;
    struct last_sites *sites;
};

static int add_stop(void *context, const struct row *row)
{
    const struct loading *loading = context;

    *LIST_ADD(loading->arena, loading->sites) = (struct last_site){
        .world = (uint32_t)row_value(row, "world")->integer,
        .rank = (uint32_t)row_value(row, "rank")->integer,
        .place = arena_printf(loading->arena, "%s", row_text(row, "place")),
    };
    return 0;
}

int last_sites_load(struct call *call, struct last_sites *sites)
{
    struct places places;

    *sites = (struct last_sites){ 0 };
    int status =
        call_query(call, "sites/stops", add_stop, &(struct loading){ &call->arena, sites });
    if (status || !sites->count || (status = places_load(call, NULL, &places)))
        return status;
    EACH (site, *sites)
        places_want(call, &places, site->place);
    places_look_up(call, &places);
    EACH (site, *sites) {
        struct frame frame;
        if (places_frames(&places, site->place, &frame, 1))
            site->label = frame_label(&call->arena, &frame);
    }
    return 0;
}

static int by_world_and_rank(const void *left_item, const void *right_item)
{
    const struct last_site *left = left_item, *right = right_item;

    return left->world != right->world ? COMPARE(left->world, right->world)
                                       : COMPARE(left->rank, right->rank);
}

const char *last_site(const struct last_sites *sites, uint32_t world, uint32_t rank)
{
    const struct last_site *found = sites->count
                                        ? bsearch(&(struct last_site){ world, rank }, sites->items,
                                                  sites->count, sizeof *found, by_world_and_rank)
                                        : NULL;

    return found ? found->label : NULL;
}
