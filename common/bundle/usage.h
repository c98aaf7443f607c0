/* What the kernel said of each rank on a node. Table "part_usage" explains the figures. */
#pragma once

#include "common/bundle/kind.h"
#include "common/bundle/traffic.h"

enum { TAG_USAGE = 10, MAX_CPUS = 4096 };

/* Any count may be UNKNOWN. */
struct tcp_usage {
    uint64_t local_bytes; /* to ranks of this node; the rest is of connections to other nodes */
    uint64_t sent_bytes, wire_bytes, recv_bytes, retransmits;
    uint64_t busy_ns, receiver_ns; /* of the connection that was busy longest */
    /* Of the one that sent the most. */
    uint64_t rtt_ns, least_rtt_ns;
    const char *interface;
    uint64_t link_rate, delivery_rate; /* bytes per second */
};

#define TCP_NOT_KNOWN                                                                              \
    ((struct tcp_usage){ UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN,   \
                         UNKNOWN, NULL, UNKNOWN, UNKNOWN })

/* Any count may be UNKNOWN. */
struct rank_usage {
    uint32_t pid; /* with start_ns, it names the rank_record */
    uint64_t start_ns;
    uint64_t total_cpu_ns, max_rss_bytes;
    uint64_t sampled_ns, cpu_ns, wait_ns, all_wait_ns;
    uint64_t threads, busy_threads;
    const char *cpus; /* as ranklist.h writes it, or NULL */
    bool has_verbs;   /* open: a device whose ports count its traffic */
    bool has_fabric;  /* open: another RDMA device */
    struct tcp_usage tcp;
    const char *settings; /* lines of NAME=value; NULL but in the node's first rank of a world */
    const struct bytes *unread;
};

struct usage_section {
    LIST(struct rank_usage) ranks; /* by pid and start */
    uint64_t node_cpus;
    void *connections; /* the collector's, and not encoded */
    const struct bytes *unread;
};

extern const struct data_kind data_kind_usage;

/* NULL if the rank was not sampled. */
const struct rank_usage *usage_of(const struct bundle *bundle, const struct rank_record *rank);
