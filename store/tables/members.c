#include "common/operations.h"
#include "store/table.h"

static void add_row(struct table_rows *rows, const struct rank_record *rank, uint64_t size,
                    struct entered_count entered)
{
    cell_count(rows, table_world_id(rows, rank));
    cell_key(rows, entered.comm);
    cell_count(rows, size);
    cell_count(rows, rank->rank);
    cell_count(rows, entered.op);
    cell_count(rows, entered.count);
}

static void add_rank(struct table_rows *rows, const struct rank_record *rank)
{
    add_row(rows, rank, rank->world_size, (struct entered_count){ WHOLE_WORLD_ID, OP_NONE, 0 });
    if (rank->last_op == OP_Finalize)
        add_row(rows, rank, UNKNOWN, (struct entered_count){ WHOLE_WORLD_ID, OP_Finalize, 1 });
    EACH (comm, rank->comms)
        add_row(
            rows, rank, comm->kind == COMM_INTRA && comm->size > 0 ? comm->size : UNKNOWN,
            (struct entered_count){ comm->id, OP_NONE, rank->stuck.knows_entered ? 0 : UNKNOWN });
    EACH (entered, rank->stuck.entered)
        add_row(rows, rank, UNKNOWN, *entered);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    return table_fill_by_rank(rows, add_rank);
}

/*
 * A row whose op is 0 for each member of a communicator; its "entered" is null if the rank's
 * collectives are unknown. And a row for each collective operation that the member has entered.
 */
const struct bundle_table bundle_table_members = {
    "world, comm, size, rank, op, entered",
    SECTION_RANKS,
    fill,
};
