/* Sums over a communicator's or a rank's operations. What was not measured is UNKNOWN. */
#pragma once

#include "common/bundle/traffic.h"

enum total {
    TOTAL_P2P_MSGS,
    TOTAL_P2P_BYTES,
    TOTAL_P2P_RECV_BYTES,
    TOTAL_OFFNODE_BYTES,
    TOTAL_COLL_CALLS,
    TOTAL_COLL_BYTES,
    TOTAL_COLL_RECV_BYTES,
    TOTAL_O2A_BYTES,
    TOTAL_A2O_BYTES,
    TOTAL_A2A_BYTES,
    TOTAL_RMA_SENT_BYTES,
    TOTAL_RMA_RECV_BYTES,
    TOTAL_TIME_NS,
    TOTAL_ESTIMATED_NS,
    TOTAL_SYNC_NS, /* in synchronising collectives */
    TOTAL_COUNT
};

/* Starts out zeroed, as the sum of nothing. */
struct totals {
    uint32_t measured;
    uint64_t sums[TOTAL_COUNT];
};

void totals_add(struct totals *totals, const struct totals *more);
void totals_add_comm(struct totals *totals, const struct comm_record *comm);
void totals_add_rank(struct totals *totals, const struct rank_record *rank);

uint64_t total(const struct totals *totals, enum total which);
uint64_t total_rma_bytes(const struct totals *totals);

/* Over every kind of traffic that was measured. */
uint64_t total_sent_bytes(const struct totals *totals);
uint64_t total_recv_bytes(const struct totals *totals);
