#include "common/bundle/ports.h"
#include "common/bundle/totals.h"
#include "common/bundle/transport.h"
#include "common/bundle/usage.h"
#include "store/table.h"

static void add_usage(struct table_rows *rows, const struct rank_record *rank, bool is_all_tcp)
{
    const struct rank_usage *usage = usage_of(&rows->bundle, rank);

    cell_seconds(rows, usage ? usage->total_cpu_ns : UNKNOWN);
    cell_seconds(rows, usage ? usage->cpu_ns : UNKNOWN);
    cell_seconds(rows, usage ? usage->wait_ns : UNKNOWN);
    cell_text(rows, usage ? usage->cpus : NULL);
    cell_count(rows, usage ? usage->threads : UNKNOWN);
    cell_count(rows, usage ? usage->busy_threads : UNKNOWN);
    cell_count(rows, usage ? usage->max_rss_bytes : UNKNOWN);
    cell_count(rows, usage && is_all_tcp ? usage->tcp.wire_bytes : UNKNOWN);
}

static int fill(struct table_rows *rows, struct error *err)
{
    const struct bundle *bundle = &rows->bundle;
    bool is_all_tcp = false;

    (void)err;
    EACH (rank, bundle->ranks) {
        if (rank == bundle->ranks.items || rank->world != rank[-1].world)
            is_all_tcp =
                transport_is_all_tcp(transports_of(bundle, rank, bundle_world_ranks(bundle, rank)));
        struct totals totals = { 0 };
        totals_add_rank(&totals, rank);
        cell_count(rows, table_world_id(rows, rank));
        cell_count(rows, rank->rank);
        cell_count(rows, rank->pid ? rank->pid : UNKNOWN);
        cell_count(rows, rank->state);
        cell_count(rows, rank->last_op);
        cell_text(rows, rank->app);
        cell_seconds(rows, rank->start_ns);
        cell_seconds(rows, rank_time_ns(rank));
        cell_seconds(rows, total(&totals, TOTAL_TIME_NS));
        cell_seconds(rows, total(&totals, TOTAL_ESTIMATED_NS));
        cell_seconds(rows, total(&totals, TOTAL_SYNC_NS));
        cell_count(rows, total_sent_bytes(&totals));
        cell_count(rows, total_recv_bytes(&totals));
        cell_count(rows, total(&totals, TOTAL_P2P_MSGS));
        cell_count(rows, total(&totals, TOTAL_P2P_BYTES));
        cell_count(rows, total(&totals, TOTAL_P2P_RECV_BYTES));
        cell_count(rows, total(&totals, TOTAL_OFFNODE_BYTES));
        cell_count(rows, total(&totals, TOTAL_COLL_CALLS));
        cell_count(rows, total(&totals, TOTAL_COLL_BYTES));
        cell_count(rows, total_rma_bytes(&totals));
        add_usage(rows, rank, is_all_tcp);
    }
    return 0;
}

/* state is an enum rank_state, and last_op an id in table "operation". */
const struct bundle_table bundle_table_ranks = {
    "world, rank, pid, state, last_op, app, start_time, wall_time, mpi_time, estimated_time, "
    "sync_time, sent_bytes, recv_bytes, p2p_msgs, p2p_bytes, p2p_recv_bytes, offnode_bytes, "
    "coll_calls, coll_bytes, rma_bytes, total_cpu, cpu_time, cpu_wait, cpus, threads, "
    "busy_threads, max_rss, wire_bytes",
    SECTION_RANKS | SECTION(TAG_USAGE) | SECTION(TAG_PORTS),
    fill,
};
