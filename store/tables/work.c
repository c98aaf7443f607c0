#include "common/bundle/work.h"

#include "store/table.h"

static int fill(struct table_rows *rows, struct error *err)
{
    const struct bundle *bundle = &rows->bundle;
    struct work work;

    (void)err;
    for (size_t first = 0, count; first < bundle->ranks.count; first += count) {
        const struct rank_record *ranks = &bundle->ranks.items[first];
        count = bundle_world_ranks(bundle, ranks);
        if (!work_of(ranks, count, &work))
            continue;
        cell_count(rows, table_world_id(rows, ranks));
        cell_count(rows, count);
        cell_seconds(rows, work.useful_ns);
        cell_seconds(rows, work.most.ns);
        cell_count(rows, work.most.rank);
        cell_seconds(rows, work.most.second_ns);
        cell_seconds(rows, work.least.ns);
        cell_count(rows, work.least.rank);
        cell_seconds(rows, work.least.second_ns);
        cell_seconds(rows, work.longest_ns);
    }
    return 0;
}

/* What table "part_work" would hold, for a bundle that format 1 loaded. */
const struct bundle_table bundle_table_work = {
    "world, ranks, useful, most_useful, most_useful_rank, second_most_useful, "
    "least_useful, least_useful_rank, second_least_useful, longest",
    SECTION_RANKS,
    fill,
};
