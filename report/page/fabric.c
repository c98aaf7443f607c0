/* What lies between the nodes: their devices, their switches, and other jobs on those. */
#include <string.h>

#include "report/page/data.h"
#include "report/page/parts.h"
#include "report/switches/coverage.h"

enum { MOST_ROWS = 500 };

/* A device with errors is never left out for one that sent more. */
static double mishaps_or_bytes(const struct row *device)
{
    const bool had_mishaps =
        row_number(device, "Errors") > 0 || row_number(device, "LinkDowns") > 0;

    return had_mishaps ? INFINITY : row_number(device, "SentBytes");
}

static int add_devices(struct call *call, json_t *job)
{
    struct data_table *table =
        data_table_start(call, job, "nics", "nics",
                         "JobID,Node,Device,Gbps,SentBytes,RecvBytes,BusyPct,Errors,Retries,Drops,"
                         "LinkDowns,Shared,Reason",
                         MOST_ROWS);

    table->weigh = mishaps_or_bytes;
    return call_query(call, "nics", data_table_add, table);
}

struct leaf {
    const char *name;
    double out, in, within;
};

struct crossings {
    struct arena *arena;
    struct data_table *pairs;
    json_t *places; /* in leaves, by name */
    LIST(struct leaf) leaves;
    double unplaced;
};

static struct leaf *leaf_named(struct crossings *crossings, const char *name)
{
    const json_t *place = json_object_get(crossings->places, name);

    if (place)
        return &crossings->leaves.items[json_integer_value(place)];
    json_object_set_new_nocheck(crossings->places, name,
                                json_integer((json_int_t)crossings->leaves.count));
    struct leaf *leaf = LIST_ADD(crossings->arena, &crossings->leaves);
    leaf->name = arena_printf(crossings->arena, "%s", name);
    return leaf;
}

static int add_crossing(void *context, const struct row *pair)
{
    struct crossings *crossings = context;
    const char *from = row_text(pair, "Src"), *to = row_text(pair, "Dst");
    const double bytes = row_number(pair, "Bytes");

    if (!from || !to) {
        crossings->unplaced += bytes;
    } else if (strcmp(from, to) == 0) {
        leaf_named(crossings, from)->within += bytes;
    } else {
        leaf_named(crossings, from)->out += bytes;
        leaf_named(crossings, to)->in += bytes;
        return data_table_add(crossings->pairs, pair);
    }
    return 0;
}

static double bytes_of(const struct row *row)
{
    return row_number(row, "Bytes");
}

static void add_leaves(struct call *call, json_t *job, const struct crossings *crossings)
{
    static const char *const names[] = { "Switch", "Bytes", "InBytes", "WithinBytes" };
    struct data_table *table =
        data_table_start(call, job, "leaves", "", "Switch,Bytes,InBytes,WithinBytes", MOST_ROWS);

    table->weigh = bytes_of;
    EACH (leaf, crossings->leaves) {
        const struct value values[] = { text_value(leaf->name), number_value(leaf->out),
                                        number_value(leaf->in), number_value(leaf->within) };
        data_table_add(table, &(struct row){ LENGTH(names), names, values });
    }
    json_object_set_new(job, "unplaced_switch_bytes", data_number(crossings->unplaced));
}

static int add_switches(struct call *call, json_t *job)
{
    struct crossings crossings = {
        &call->arena,
        data_table_start(call, job, "switch_pairs", "peers_by_switch",
                         "JobID,World,Src,Dst,Msgs,Bytes", MOST_ROWS),
        json_object(),
    };

    crossings.pairs->weigh = bytes_of;
    json_object_set_new(call->parameters, "kind", json_integer(PEER_P2P));
    const int status = call_query(call, "peers_by_switch", add_crossing, &crossings);
    add_leaves(call, job, &crossings);
    json_decref(crossings.places);
    return status;
}

static double bytes_during(const struct row *neighbour)
{
    return row_number(neighbour, "BytesDuring");
}

static int add_neighbours(struct call *call, json_t *job)
{
    struct data_table *table =
        data_table_start(call, job, "neighbours", "neighbours/steps",
                         "JobID,OtherJobID,User,App,Switch,Overlap,BytesDuring", MOST_ROWS);
    const int status = page_add_rights(call, job);

    table->weigh = bytes_during;
    return status ? status : call_query(call, "neighbours/steps", data_table_add, table);
}

int page_add_fabric(struct call *call, json_t *job)
{
    struct rows coverage = { 0 };
    int status = add_devices(call, job);

    if (status || (status = call_fetch(call, "switches/coverage", &coverage)))
        return status;
    if (!coverage.count || row_number(coverage.items, "leaves") == 0) {
        json_object_set_new(job, "no_switches_why", json_string(NO_SWITCHES_WHY));
        return 0;
    }
    status = add_switches(call, job);
    /* A snapshot holds no other job. */
    if (status || call->overview.live || row_number(coverage.items, "uplinks") == 0)
        return status;
    return add_neighbours(call, job);
}
