#include "common/bundle/topology.h"

#include "store/load.h"
#include "store/statement.h"

/* Adds the switch if it is new. */
static int find_switch(const struct load *load, int64_t parent, const char *name, int64_t *id,
                       struct error *err)
{
    const char *cluster = load->bundle->cluster;
    const struct binding key[] = { { ":cluster", sql_text(cluster ? cluster : "") },
                                   { ":parent", sql_integer(parent) },
                                   { ":name", sql_text(name) } };

    if (sql_find(load->store, "load/switches/find.sql", key, LENGTH(key), id, err) != 0)
        return -1;
    return *id ? 0 : sql_insert(load->store, "load/switches/add.sql", key, LENGTH(key), id, err);
}

static int load_path(const struct load *load, struct error *err)
{
    const struct switch_path *path = bundle_find(load->bundle, &data_kind_topology);
    const size_t count = path->names.count;
    int64_t ids[MAX_SWITCH_LEVELS];

    if (count == 0)
        return 0;
    for (size_t i = 0; i < count; i++)
        if (find_switch(load, i ? ids[i - 1] : 0, path->names.items[i], &ids[i], err) != 0)
            return -1;

    const struct binding leaf = { ":leaf", sql_integer(ids[count - 1]) };
    /* The top has no uplink, unless it is a leaf: Slurm need not know what joins the leaves. */
    for (size_t i = count > 1; i < count; i++)
        if (sql_run(load->store, "load/switches/add_uplink.sql",
                    SQL_BIND(leaf, { ":switch", sql_integer(ids[i]) }), err) != 0)
            return -1;
    return sql_run(load->store, "load/switches/add_node.sql",
                   SQL_BIND(leaf, { ":bundle", sql_integer(load->bundle_id) }), err);
}

const struct store_kind store_kind_topology = { .data = &data_kind_topology, .load = load_path };
