#include "store/table.h"

static uint64_t unless_any(uint32_t value)
{
    return value == WILDCARD ? UNKNOWN : value;
}

static void add_call(struct table_rows *rows, const struct rank_record *rank,
                     const struct stuck_call *call)
{
    EACH (wait, call->waits) {
        cell_count(rows, table_world_id(rows, rank));
        cell_count(rows, rank->rank);
        cell_count(rows, (uint64_t)(call - rank->stuck.calls.items));
        cell_count(rows, rank->stuck.has_free_thread);
        cell_count(rows, call->op);
        cell_key(rows, call->comm);
        cell_seconds(rows, call->stuck_ns);
        cell_seconds(rows, call->usual_ns);
        cell_seconds(rows, count_add(rank->start_ns, rank->wall_ns));
        cell_count(rows, (uint64_t)(wait - call->waits.items));
        cell_count(rows, wait->kind < WAIT_KINDS ? wait->kind : WAIT_UNKNOWN);
        cell_count(rows, wait->op);
        cell_key(rows, wait->comm);
        cell_count(rows, unless_any(wait->peer));
        cell_count(rows, unless_any(wait->tag));
        cell_count(rows, wait->ordinal);
        cell_count(rows, wait->most_bytes);
    }
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    EACH (rank, rows->bundle.ranks)
        EACH (call, rank->stuck.calls)
            add_call(rows, rank, call);
    return 0;
}

/* A row for each thing that a call which never returned waits for: see common/bundle/stuck.h. */
const struct bundle_table bundle_table_waits = {
    "world, rank, thread, has_free_thread, op, comm, stuck, usual, until, place, kind, wait_op, "
    "wait_comm, peer, tag, ordinal, most_bytes",
    SECTION_RANKS,
    fill,
};
