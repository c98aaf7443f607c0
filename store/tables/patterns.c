/* Each rank's collectives on each communicator, in Open MPI's three classes. */
#include "common/operations.h"
#include "store/table.h"

struct pattern_sum {
    uint64_t calls, bytes;
};

static void fill_comm(struct table_rows *rows, const struct rank_record *rank,
                      const struct comm_record *comm)
{
    struct pattern_sum sums[PATTERN_A2A + 1] = { 0 };

    EACH (op, comm->ops) {
        enum operation_pattern pattern = op_description(op)->pattern;
        uint64_t calls = pattern == PATTERN_A2A ? op->transfers : op->rooted;
        sums[pattern].calls = count_add(sums[pattern].calls, calls);
        sums[pattern].bytes = count_add(sums[pattern].bytes, op->logical_bytes);
    }
    cell_count(rows, table_world_id(rows, rank));
    cell_count(rows, rank->rank);
    cell_key(rows, comm->id);
    for (int pattern = PATTERN_O2A; pattern <= PATTERN_A2A; pattern++) {
        cell_count(rows, sums[pattern].calls);
        cell_count(rows, sums[pattern].bytes);
    }
}

static void fill_rank(struct table_rows *rows, const struct rank_record *rank)
{
    EACH (comm, rank->comms)
        if (comm->measured & MEASURED_COLL)
            fill_comm(rows, rank, comm);
}

static int fill(struct table_rows *rows, struct error *err)
{
    (void)err;
    return table_fill_by_rank(rows, fill_rank);
}

/* comm is a comm.key. A rooted collective counts at its root alone. */
const struct bundle_table bundle_table_patterns = {
    "world, rank, comm, o2a_calls, o2a_bytes, a2o_calls, a2o_bytes, a2a_calls, a2a_bytes",
    SECTION_RANKS,
    fill,
};
