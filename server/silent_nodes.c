#include "server/silent_nodes.h"

#include "common/hostlist.h"
#include "store/statement.h"

/* Bounds a scrape's work. Past it, the older debts of that day are not looked at. */
enum { MAX_LISTED_NODES = 200000 };

struct search {
    struct store *store;
    json_t *counts, *judged; /* by cluster; by node and cluster */
    size_t listed, names_left;
    row_handler *on_row;
    void *context;
    int status;
    struct error *err;
};

static void add_silent(struct search *search, const char *cluster, const char *node)
{
    static const char *const names[] = { "cluster", "node", "is_silent" };
    const struct value values[] = { sql_text(cluster), sql_text(node), sql_integer(1) };
    const json_int_t count = json_integer_value(json_object_get(search->counts, cluster));

    json_object_set_new(search->counts, cluster, json_integer(count + 1));
    if (search->names_left == 0)
        return;
    search->names_left--;
    search->on_row(search->context, &(struct row){ LENGTH(names), names, values });
}

/* A node's latest debt decides, and that comes first. */
static int judge(struct search *search, const struct row *debt, const char *node,
                 struct arena *arena)
{
    const char *cluster = row_text(debt, "cluster");
    const char *key = arena_printf(arena, "%s %s", node, cluster);
    int64_t is_silent;

    if (json_object_get(search->judged, key))
        return 0;
    json_object_set_new(search->judged, key, json_true());
    if (sql_find(search->store, "metrics/is_silent.sql",
                 SQL_BIND({ ":cluster", sql_text(cluster) }, { ":node", sql_text(node) },
                          { ":step", *row_value(debt, "step") },
                          { ":due", *row_value(debt, "due") }),
                 &is_silent, search->err) != 0)
        return -1;
    if (is_silent)
        add_silent(search, cluster, node);
    return 0;
}

static int judge_list(void *context, const struct row *debt)
{
    struct search *search = context;
    struct arena arena = { 0 };
    struct hosts hosts = { 0 };
    struct error ignored;

    if (hostlist_expand(&arena, row_text(debt, "node_list"), &hosts, &ignored) == 0)
        for (size_t i = 0; i < hosts.names.count && search->status == 0; i++)
            search->status = judge(search, debt, hosts.names.items[i], &arena);
    search->listed += hosts.names.count;
    arena_free(&arena);
    return search->status != 0 || search->listed > MAX_LISTED_NODES;
}

static int count_cluster(void *context, const struct row *row)
{
    static const char *const names[] = { "cluster", "silent_nodes" };
    const struct search *search = context;
    const char *cluster = row_text(row, "cluster");
    const struct value values[] = {
        sql_text(cluster),
        sql_integer(json_integer_value(json_object_get(search->counts, cluster))),
    };

    return search->on_row(search->context, &(struct row){ LENGTH(names), names, values });
}

int silent_nodes_find(struct store *store, int64_t grace_seconds, size_t most, row_handler *on_row,
                      void *context, struct error *err)
{
    struct search search = { .store = store,
                             .counts = json_object(),
                             .judged = json_object(),
                             .names_left = most,
                             .on_row = on_row,
                             .context = context,
                             .err = err };

    if (sql_each(store, "metrics/owing_nodes.sql",
                 SQL_BIND({ ":grace", sql_integer(grace_seconds) }), judge_list, &search, err) != 0)
        search.status = -1;
    if (search.status == 0)
        search.status =
            sql_each(store, "metrics/clusters.sql", NULL, 0, count_cluster, &search, err);
    json_decref(search.judged);
    json_decref(search.counts);
    return search.status;
}
