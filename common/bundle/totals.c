#include "common/bundle/totals.h"

#include "common/operations.h"

static const uint32_t needs[TOTAL_COUNT] = {
    [TOTAL_P2P_MSGS] = MEASURED_P2P,
    [TOTAL_P2P_BYTES] = MEASURED_P2P,
    [TOTAL_P2P_RECV_BYTES] = MEASURED_P2P,
    [TOTAL_OFFNODE_BYTES] = MEASURED_P2P,
    [TOTAL_COLL_CALLS] = MEASURED_COLL,
    [TOTAL_COLL_BYTES] = MEASURED_COLL,
    [TOTAL_COLL_RECV_BYTES] = MEASURED_COLL,
    [TOTAL_O2A_BYTES] = MEASURED_COLL,
    [TOTAL_A2O_BYTES] = MEASURED_COLL,
    [TOTAL_A2A_BYTES] = MEASURED_COLL,
    [TOTAL_RMA_SENT_BYTES] = MEASURED_RMA,
    [TOTAL_RMA_RECV_BYTES] = MEASURED_RMA,
    [TOTAL_TIME_NS] = MEASURED_TIME,
    [TOTAL_ESTIMATED_NS] = MEASURED_TIME,
    [TOTAL_SYNC_NS] = MEASURED_TIME | MEASURED_COLL,
};

static bool covers(uint32_t measured, enum total which)
{
    return (measured & needs[which]) == needs[which];
}

static void add(struct totals *totals, const struct comm_record *comm, enum total which,
                uint64_t amount)
{
    if (covers(comm->measured, which))
        totals->sums[which] = count_add(totals->sums[which], amount);
}

static void add_op(struct totals *totals, const struct comm_record *comm,
                   const struct op_record *op)
{
    const struct operation *operation = op_description(op);

    if (operation->class == CLASS_P2P) {
        add(totals, comm, TOTAL_P2P_MSGS, op->transfers);
        add(totals, comm, TOTAL_P2P_BYTES, op->sent_bytes);
        add(totals, comm, TOTAL_P2P_RECV_BYTES, op->recv_bytes);
    } else if (operation->class == CLASS_COLL) {
        add(totals, comm, TOTAL_COLL_CALLS, op->transfers);
        add(totals, comm, TOTAL_COLL_BYTES, op->sent_bytes);
        add(totals, comm, TOTAL_COLL_RECV_BYTES, op->recv_bytes);
    } else if (operation->class == CLASS_RMA) {
        add(totals, comm, TOTAL_RMA_SENT_BYTES, op->sent_bytes);
        add(totals, comm, TOTAL_RMA_RECV_BYTES, op->recv_bytes);
    }
    if (operation->pattern != PATTERN_NONE)
        add(totals, comm, TOTAL_O2A_BYTES + (operation->pattern - PATTERN_O2A), op->logical_bytes);
    add(totals, comm, TOTAL_TIME_NS, op->time_ns);
    if (op->time_estimated)
        add(totals, comm, TOTAL_ESTIMATED_NS, op->time_ns);
    if (operation->synchronising)
        add(totals, comm, TOTAL_SYNC_NS, op->time_ns);
}

void totals_add(struct totals *totals, const struct totals *more)
{
    totals->measured |= more->measured;
    for (int which = 0; which < TOTAL_COUNT; which++)
        totals->sums[which] = count_add(totals->sums[which], more->sums[which]);
}

void totals_add_comm(struct totals *totals, const struct comm_record *comm)
{
    totals->measured |= comm->measured;
    add(totals, comm, TOTAL_OFFNODE_BYTES, comm->offnode_bytes);
    EACH (op, comm->ops)
        add_op(totals, comm, op);
}

void totals_add_rank(struct totals *totals, const struct rank_record *rank)
{
    EACH (comm, rank->comms)
        totals_add_comm(totals, comm);
}

uint64_t total(const struct totals *totals, enum total which)
{
    return covers(totals->measured, which) ? totals->sums[which] : UNKNOWN;
}

uint64_t total_rma_bytes(const struct totals *totals)
{
    return count_add(total(totals, TOTAL_RMA_SENT_BYTES), total(totals, TOTAL_RMA_RECV_BYTES));
}

static uint64_t sum_measured(const struct totals *totals, enum total p2p, enum total coll,
                             enum total rma)
{
    if (!(totals->measured & ~MEASURED_TIME))
        return UNKNOWN;
    return count_add(totals->sums[p2p], count_add(totals->sums[coll], totals->sums[rma]));
}

uint64_t total_sent_bytes(const struct totals *totals)
{
    return sum_measured(totals, TOTAL_P2P_BYTES, TOTAL_COLL_BYTES, TOTAL_RMA_SENT_BYTES);
}

uint64_t total_recv_bytes(const struct totals *totals)
{
    return sum_measured(totals, TOTAL_P2P_RECV_BYTES, TOTAL_COLL_RECV_BYTES, TOTAL_RMA_RECV_BYTES);
}
