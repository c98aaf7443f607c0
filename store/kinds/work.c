/* Rows for the useful time of a node's ranks, from which the efficiencies follow. */
#include "common/bundle/work.h"

#include "store/load.h"
#include "store/statement.h"

static int add_node(const struct load *load, const struct part *part, const struct work *work,
                    struct error *err)
{
    return sql_run(
        load->store, "load/work/add_node.sql",
        SQL_BIND({ ":part", sql_integer(part->id) }, { ":bundle", sql_integer(load->bundle_id) },
                 { ":ranks", sql_count(part->count) }, { ":useful", sql_seconds(work->useful_ns) },
                 { ":most_useful", sql_seconds(work->most.ns) },
                 { ":most_useful_rank", sql_integer(work->most.rank) },
                 { ":second_most_useful", sql_seconds(work->most.second_ns) },
                 { ":least_useful", sql_seconds(work->least.ns) },
                 { ":least_useful_rank", sql_integer(work->least.rank) },
                 { ":second_least_useful", sql_seconds(work->least.second_ns) },
                 { ":longest", sql_seconds(work->longest_ns) }),
        err);
}

static int add_to_world(const struct load *load, const struct part *part, const struct work *work,
                        struct error *err)
{
    return sql_run(load->store, "load/work/add_to_world.sql",
                   SQL_BIND({ ":world", sql_integer(part->world) },
                            { ":ranks", sql_count(part->count) },
                            { ":useful", sql_seconds(work->useful_ns) },
                            { ":most_useful", sql_seconds(work->most.ns) },
                            { ":longest", sql_seconds(work->longest_ns) },
                            { ":counted", sql_seconds(work->counted_ns) },
                            { ":threaded", sql_integer(work->threaded) },
                            { ":least_paused", sql_seconds(work->least_paused_ns) },
                            { ":most_paused", sql_seconds(work->most_paused_ns) }),
                   err);
}

static int load_part(const struct load *load, const struct part *part, struct error *err)
{
    struct work work;

    if (!work_of(part->ranks, part->count, &work))
        return 0;
    if (add_node(load, part, &work, err) != 0 || add_to_world(load, part, &work, err) != 0)
        return -1;
    return sql_run(load->store, "load/work/add_to_steps.sql",
                   SQL_BIND({ ":world", sql_integer(part->world) }), err);
}

const struct store_kind store_kind_work = { .load_part = load_part };
