/*
 * What a run sent through each switch's uplink, worked out once, when its last node is loaded.
 * Point-to-point and one-sided bytes have known destinations. The rest, such as the messages inside
 * collectives, is guessed to have gone evenly between all pairs of nodes.
 */
#include <math.h>
#include <string.h>

#include "common/bundle/topology.h"
#include "store/rollup.h"
#include "store/statement.h"

struct uplink {
    int64_t id; /* of the switch */
    double nodes, out_bytes, in_bytes;
};

/* A world, or a step without one. Unknown is NaN. */
struct run {
    struct arena *arena;
    int64_t world, step;
    double nodes, leaves;
    bool has_paused;
    double wire_bytes, offnode_bytes, coll_bytes, logical_bytes;
    double placed_bytes, placed_p2p_bytes; /* between nodes, with a known destination */
    LIST(struct uplink) uplinks;           /* by id */
};

struct runs {
    const struct load *load;
    LIST(struct run) list;
};

static int add_run(void *context, const struct row *row)
{
    struct runs *runs = context;
    struct arena *arena = &runs->load->bundle->arena;
    const double world = row_number(row, "world");

    *LIST_ADD(arena, &runs->list) = (struct run){
        .arena = arena,
        .world = isnan(world) ? 0 : (int64_t)world,
        .step = runs->load->step,
        .nodes = row_number(row, "nodes"),
        .leaves = row_number(row, "leaves"),
        .has_paused = row_number(row, "has_paused") > 0,
        .wire_bytes = row_number(row, "wire_bytes"),
        .offnode_bytes = NAN,
    };
    return 0;
}

static int set_totals(void *context, const struct row *row)
{
    struct run *run = context;

    run->step = row_value(row, "step")->integer;
    run->wire_bytes = row_number(row, "wire_bytes");
    run->offnode_bytes = row_number(row, "offnode_bytes");
    run->coll_bytes = row_number(row, "coll_bytes");
    run->logical_bytes = row_number(row, "logical_bytes");
    return 0;
}

static int add_uplink(void *context, const struct row *row)
{
    struct run *run = context;

    *LIST_ADD(run->arena, &run->uplinks) = (struct uplink){ .id = row_value(row, "switch")->integer,
                                                            .nodes = row_number(row, "nodes") };
    return 0;
}

static int by_id(const void *left, const void *right)
{
    return COMPARE(((const struct uplink *)left)->id, ((const struct uplink *)right)->id);
}

static int add_flow(void *context, const struct row *row)
{
    struct run *run = context;
    const char *way = row_text(row, "way");
    const double bytes = row_number(row, "bytes");

    if (strcmp(way, "all") == 0) {
        run->placed_bytes = bytes;
        run->placed_p2p_bytes = row_number(row, "p2p_bytes");
        return 0;
    }
    struct uplink *uplink = bsearch(&(struct uplink){ .id = row_value(row, "switch")->integer },
                                    run->uplinks.items, run->uplinks.count, sizeof *uplink, by_id);
    if (uplink)
        *(strcmp(way, "out") == 0 ? &uplink->out_bytes : &uplink->in_bytes) = bytes;
    return 0;
}

/* Bytes between nodes whose destination is not recorded. */
static double unplaced_bytes(const struct run *run)
{
    const double beyond_placed = run->wire_bytes - run->placed_bytes;

    if (run->has_paused || isnan(run->offnode_bytes) || isnan(run->coll_bytes))
        return beyond_placed < 0 ? 0 : beyond_placed;
    /* Peers are missing where detail was dropped. */
    const double p2p = fmax(run->offnode_bytes - run->placed_p2p_bytes, 0);
    if (isnan(beyond_placed))
        return p2p + run->coll_bytes;
    /* The limit keeps the headers of point-to-point messages from passing for collectives. */
    return p2p + fmin(fmax(beyond_placed - p2p, 0), run->logical_bytes);
}

static int store_uplink(const struct load *load, const struct run *run, const struct uplink *uplink,
                        const char *day, struct error *err)
{
    const bool spans = uplink->nodes < run->nodes;
    const double crossing_pairs = uplink->nodes * (run->nodes - uplink->nodes);
    const double unplaced = spans ? unplaced_bytes(run) : 0;
    const double guess = round(unplaced * crossing_pairs / (run->nodes * (run->nodes - 1)));
    const struct binding id = { ":switch", sql_integer(uplink->id) };
    const struct binding guessed = { ":guessed_bytes", sql_real(2 * guess) };

    if (spans &&
        sql_run(load->store, "load/switches/add_step.sql",
                SQL_BIND(id, guessed, { ":step", sql_integer(run->step) },
                         { ":bytes", sql_real(uplink->out_bytes + uplink->in_bytes + 2 * guess) },
                         { ":node_bytes", sql_real((run->placed_bytes + unplaced) / run->nodes) }),
                err) != 0)
        return -1;
    return sql_run(load->store, "rollup/switch.sql",
                   SQL_BIND(id, guessed, { ":day", sql_text(day) },
                            { ":uid", sql_integer(load->bundle->uid) },
                            { ":spans", sql_integer(spans) },
                            { ":out_bytes", sql_real(uplink->out_bytes + guess) },
                            { ":in_bytes", sql_real(uplink->in_bytes + guess) }),
                   err);
}

static int load_run(const struct load *load, struct run *run, struct error *err)
{
    const struct binding world = { ":world",
                                   run->world ? sql_integer(run->world) : sql_count(UNKNOWN) };
    struct store *store = load->store;
    char day[ROLLUP_DAY_SIZE];

    if (sql_each(store, "load/switches/nodes_under.sql",
                 SQL_BIND(world, { ":step", sql_integer(run->step) }), add_uplink, run, err) != 0)
        return -1;
    if (run->world && run->leaves > 1 &&
        (sql_each(store, "load/switches/world_totals.sql", &world, 1, set_totals, run, err) != 0 ||
         sql_each(store, "load/switches/flows.sql", &world, 1, add_flow, run, err) != 0))
        return -1;
    rollup_day(load->bundle, day);
    EACH (uplink, run->uplinks)
        if (store_uplink(load, run, uplink, day, err) != 0)
            return -1;
    return 0;
}

int load_uplinks(const struct load *load, struct error *err)
{
    const struct binding step = { ":step", sql_integer(load->step) };
    struct runs runs = { .load = load };

    if (!bundle_find(load->bundle, &data_kind_topology))
        return 0;
    if (load->bundle->ranks.count
            ? sql_each(load->store, "load/switches/whole_worlds.sql",
                       SQL_BIND(step, { ":bundle", sql_integer(load->bundle_id) }), add_run, &runs,
                       err)
            : sql_each(load->store, "load/switches/whole_step.sql", &step, 1, add_run, &runs, err))
        return -1;
    EACH (run, runs.list)
        if (load_run(load, run, err) != 0)
            return -1;
    return 0;
}
