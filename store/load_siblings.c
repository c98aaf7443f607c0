/*
 * A node counts as off-node whatever left the ranks in its bundle. But two parts of a heterogeneous
 * job can share a node, with a bundle each, and only the store sees both.
 */
#include "store/connection.h"
#include "store/load.h"
#include "store/rollup.h"

struct side {
    struct part part;
    int64_t step, job, bundle_id;
    bool has_peers;
};

struct sides {
    struct arena *arena;
    LIST(struct side) list;
};

static int take_side(void *context, const struct row *row)
{
    struct sides *sides = context;

    *LIST_ADD(sides->arena, &sides->list) = (struct side){
        .part.id = row_value(row, "part")->integer,
        .step = row_value(row, "step")->integer,
        .job = row_value(row, "job")->integer,
        .bundle_id = row_value(row, "bundle")->integer,
    };
    return 0;
}

static int reduce_offnode(struct store *store, const struct side *from, const struct part *to,
                          struct error *err)
{
    uint64_t all_bytes = 0;

    for (size_t i = 0; i < from->part.count; i++) {
        EACH (comm, from->part.ranks[i].comms) {
            uint64_t bytes = from->has_peers ? bytes_sent_to(comm, to->ranks, to->count) : UNKNOWN;
            all_bytes = count_add(all_bytes, bytes);
            if (bytes && sql_run(store, "load/reduce_comm_offnode.sql",
                                 SQL_BIND({ ":part", sql_integer(from->part.id) },
                                          { ":key", sql_integer((int64_t)comm->id) },
                                          { ":bytes", sql_count(bytes) }),
                                 err) != 0)
                return -1;
        }
    }
    return sql_run(
        store, "load/reduce_step_offnode.sql",
        SQL_BIND({ ":step", sql_integer(from->step) }, { ":bytes", sql_count(all_bytes) }), err);
}

static int forget_offnode(struct store *store, const struct side *side, struct error *err)
{
    if (sql_run(store, "load/forget_comm_offnode.sql",
                SQL_BIND({ ":part", sql_integer(side->part.id) }), err) != 0)
        return -1;
    return sql_run(store, "load/reduce_step_offnode.sql",
                   SQL_BIND({ ":step", sql_integer(side->step) }, { ":bytes", sql_count(UNKNOWN) }),
                   err);
}

static int settle(struct store *store, const struct side *own, struct side *other,
                  struct error *err)
{
    struct bundle bundle;
    int status =
        store_read_bundle(store, other->bundle_id, SECTION_FACTS | SECTION_PEERS, &bundle, err);

    other->has_peers = !bundle.step.detail_dropped;
    EACH (rank, bundle.ranks)
        if (rank->world == own->part.ranks->world && other->part.count++ == 0)
            other->part.ranks = rank;
    if (status == 0 && other->part.count > 0 &&
        (reduce_offnode(store, own, &other->part, err) != 0 ||
         reduce_offnode(store, other, &own->part, err) != 0))
        status = -1;
    /* Without the other's bundle, what the two exchanged is unknown. */
    if (status > 0 &&
        (forget_offnode(store, own, err) != 0 || forget_offnode(store, other, err) != 0))
        status = -1;
    bundle_free(&bundle);
    return status < 0 ? -1 : 0;
}

int load_siblings(const struct load *load, const struct part *part, struct error *err)
{
    const struct side own = { *part, load->step, .has_peers = !load->bundle->step.detail_dropped };
    struct sides others = { .arena = &load->bundle->arena };

    if (sql_each(load->store, "load/find_siblings.sql",
                 SQL_BIND({ ":world", sql_integer(part->world) },
                          { ":part", sql_integer(part->id) },
                          { ":node", sql_text(load->bundle->step.node) }),
                 take_side, &others, err) != 0)
        return -1;
    EACH (other, others.list)
        if (settle(load->store, &own, other, err) != 0 ||
            touch_job(load->store, other->job, UNKNOWN, UNKNOWN, err) != 0)
            return -1;
    return 0;
}
