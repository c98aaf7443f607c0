/* Adds a node's regions to those that other nodes have stored. */
#include "common/bundle/regions.h"

#include "common/dump/regions.h"
#include "store/load.h"
#include "store/statement.h"

/* Names that hold a rank's number would otherwise make rows grow with the ranks. */
enum { MOST_REGIONS_PER_PART = REGIONS_PER_RANK };

static int add_region(struct store *store, int64_t part, const struct region_record *region,
                      struct error *err)
{
    return sql_run(
        store, "load/add_part_region.sql",
        SQL_BIND(
            { ":part", sql_integer(part) }, { ":name", sql_text(region->name) },
            { ":ranks", sql_count(region->ranks) }, { ":calls", sql_count(region->calls) },
            { ":time", sql_seconds(region->time_ns) }, { ":mpi_time", sql_seconds(region->mpi_ns) },
            { ":estimated", sql_integer(region->estimated) },
            { ":p2p_msgs", sql_count(region->p2p_msgs) },
            { ":p2p_bytes", sql_count(region->p2p_bytes) },
            { ":coll_bytes", sql_count(region->coll_bytes) },
            { ":longest", sql_seconds(region->longest_ns) },
            { ":most_useful", sql_seconds(region->most_useful_ns) },
            { ":most_useful_rank", sql_count(region->most_useful_rank) },
            { ":threaded", sql_integer(region->threaded) },
            { ":unended", sql_count(region->unended) }, { ":unbegun", sql_count(region->unbegun) }),
        err);
}

/* Regions may lie inside each other, so of several only the calls add up. */
static struct region_record as_other(const struct region_record *region)
{
    return (struct region_record){
        .name = REGION_OTHER,
        .ranks = UNKNOWN,
        .calls = region->calls,
        .time_ns = UNKNOWN,
        .mpi_ns = UNKNOWN,
        .p2p_msgs = UNKNOWN,
        .p2p_bytes = UNKNOWN,
        .coll_bytes = UNKNOWN,
        .longest_ns = UNKNOWN,
        .most_useful_ns = UNKNOWN,
        .unended = region->unended,
        .unbegun = region->unbegun,
    };
}

static int load_part(const struct load *load, const struct part *part, struct error *err)
{
    const struct regions_section *section = bundle_find(load->bundle, &data_kind_regions);
    const struct value id = sql_integer(part->id);
    int64_t stored, exists;

    if (sql_find(load->store, "load/count_part_regions.sql", SQL_BIND({ ":part", id }), &stored,
                 err) != 0)
        return -1;
    EACH (region, section->regions) {
        if (region->world != part->ranks->world)
            continue;
        if (sql_find(load->store, "load/find_part_region.sql",
                     SQL_BIND({ ":part", id }, { ":name", sql_text(region->name) }), &exists,
                     err) != 0)
            return -1;
        stored += !exists;
        const bool has_room = exists || stored <= MOST_REGIONS_PER_PART;
        const struct region_record record = has_room ? *region : as_other(region);
        if (add_region(load->store, part->id, &record, err) != 0)
            return -1;
    }
    return 0;
}

const struct store_kind store_kind_regions = { .data = &data_kind_regions, .load_part = load_part };
