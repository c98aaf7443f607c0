#include <inttypes.h>

#include "common/bundle/sites.h"
#include "store/table.h"

static int fill(struct table_rows *rows, struct error *err)
{
    const struct sites_section *section = bundle_data(&rows->bundle, &data_kind_sites);

    (void)err;
    EACH (stop, section->stops)
        EACH (rank, rows->bundle.ranks)
            if (rank->rank == stop->rank && rank->pid == stop->pid) {
                cell_count(rows, table_world_id(rows, rank));
                cell_count(rows, rank->rank);
                cell_text(rows, arena_printf(&rows->bundle.arena, "%016" PRIx64, stop->place));
            }
    return 0;
}

/* The calls that never returned. place is a key of bundle_site_places. */
const struct bundle_table bundle_table_site_stops = {
    "world, rank, place",
    SECTION_SITES | SECTION_RANKS,
    fill,
};
