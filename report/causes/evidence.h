/*
 * What is stored about one MPI world, as far as it bears on why it was slow. The members have the
 * names of the columns of sql/queries/causes/; sql/migrations/ explains them. Times are seconds,
 * summed over ranks unless they are one rank's. Unknown is NaN or NULL.
 */
#pragma once

#include "report/call/call.h"

// clang-format off
#define NODE_NUMBERS(X)                                                                            \
    X(ranks) X(wall_time) X(longest) X(useful)                                                     \
    X(most_useful) X(most_useful_rank) X(second_most_useful)                                       \
    X(least_useful) X(least_useful_rank) X(second_least_useful)                                    \
    X(p2p_sent_bytes) X(busiest_bytes) X(busiest_rank) X(second_busiest_bytes)                     \
    X(sampled_time) X(cpu_time) X(cpu_wait) X(most_cpu_wait)                                       \
    X(busiest_cpu_time) X(busiest_cpu_wait)                                                        \
    X(node_cpus) X(busy_threads) X(crowded_cpu_count) X(crowded_threads)                           \
    X(local_transport) X(remote_transport) X(local_tcp_bytes)                                      \
    X(tcp_bytes) X(tcp_retransmits) X(tcp_busy_time) X(most_tcp_busy_time) X(tcp_receiver_time)    \
    X(tcp_rtt) X(tcp_least_rtt) X(tcp_link_rate) X(tcp_delivery_rate)                              \
    X(port_rate) X(port_bytes)
#define NODE_TEXTS(X)                                                                              \
    X(node) X(waiting_ranks) X(crowded_cpus) X(crowded_ranks) X(port)

#define WORLD_NUMBERS(X)                                                                           \
    X(world) X(job) X(size) X(threaded) X(unevenly_paused) X(stopped) X(longest_stuck)             \
    X(busiest_time) X(serial_rank) X(serial_rank_time) X(stretch_start) X(stretch_time)            \
    X(parallel_time) X(interval)                                                                   \
    X(p2p_bytes) X(offnode_bytes) X(coll_bytes) X(sync_wait)                                       \
    X(p2p_count) X(p2p_tiny) X(p2p_time) X(p2p_requests)                                           \
    X(coll_count) X(coll_tiny) X(coll_time) X(coll_requests)                                       \
    X(rma_count) X(rma_bytes) X(wait_time) X(longest_call) X(most_calls)                           \
    X(io_time) X(lone_io_time) X(io_calls) X(io_bytes)
#define WORLD_TEXTS(X) X(label) X(app) X(settings)
// clang-format on

#define EVIDENCE_NUMBER(name) double name;
#define EVIDENCE_TEXT(name) const char *name;

/* The world's ranks on one node. */
struct node_evidence {
    NODE_NUMBERS(EVIDENCE_NUMBER)
    NODE_TEXTS(EVIDENCE_TEXT)
};

struct world_evidence {
    WORLD_NUMBERS(EVIDENCE_NUMBER)
    WORLD_TEXTS(EVIDENCE_TEXT)
    LIST(struct node_evidence) nodes;
};

/* Evidence in which all is unknown. */
struct node_evidence node_evidence_unknown(void);
struct world_evidence world_evidence_unknown(void);

/* The evidence, and whatever is allocated in scratch, last only for the call. */
typedef void evidence_handler(void *context, struct arena *scratch,
                              const struct world_evidence *world);

/* Hands over each world of the selection, however many jobs it has. Returns a status. */
int evidence_each(struct call *call, evidence_handler *handle, void *context);

/* The value of a variable that shapes MPI, or NULL if it was not set. */
const char *evidence_setting(struct arena *arena, const struct world_evidence *world,
                             const char *name);
