#include "store/table.h"

static void add_op(struct table_rows *rows, const struct rank_record *rank,
                   const struct comm_record *comm, const struct op_record *op)
{
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, rank->rank);
    cell_key(rows, comm->id);
    cell_count(rows, op->op);
    cell_count(rows, op->calls);
    cell_count(rows, op->transfers);
    cell_count(rows, op->sent_bytes);
    cell_count(rows, op->recv_bytes);
    cell_seconds(rows, comm->measured & MEASURED_TIME ? op->time_ns : UNKNOWN);
    cell_count(rows, op->time_estimated);
    cell_seconds(rows, op->longest_ns);
    cell_seconds(rows, op->stuck_ns);
    cell_count(rows, op->read_bytes);
    cell_count(rows, op->written_bytes);
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    EACH (comm, rank->comms)
        EACH (op, comm->ops)
            add_op(rows, rank, comm, op);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    return table_fill_by_rank(rows, fill_rank);
}

/* Table comm_op before it is summed over ranks; comm is the communicator's key. */
const struct bundle_table bundle_table_ops = {
    "world, rank, comm, op, calls, transfers, sent_bytes, recv_bytes, time, estimated, longest, "
    "stuck_time, read_bytes, written_bytes",
    SECTION_RANKS,
    fill,
};
