/*
 * What the kernel says of one process: a header, followed by its TCP connections. It is in the
 * node's byte order, and holds the last sample whenever the process dies.
 */
#pragma once

#include <stdint.h>

#define USAGE_SUFFIX ".usage"
#define USAGE_MAGIC "mpiacctU"
#define USAGE_UNKNOWN UINT64_MAX

enum {
    USAGE_VERSION = 1,
    USAGE_CPU_WORDS = 64,
    USAGE_SETTINGS_BYTES = 5 << 10,
    USAGE_MAX_SOCKETS = 8192,
    USAGE_RATES = 9,
    USAGE_MAX_BYTES = 2 << 20,
};

enum usage_flag {
    USAGE_VERBS_OPEN = 1 << 0,   /* it had a device open whose ports are in /sys/class/infiniband */
    USAGE_FABRIC_OPEN = 1 << 1,  /* or another RDMA device */
    USAGE_SOCKETS_LOST = 1 << 2, /* some could not be read, or did not fit */
};

struct usage_endpoint {
    uint8_t address[16]; /* IPv6, or IPv4 mapped into it */
    uint32_t port;
};

/* One that was closed keeps its last sample. */
struct usage_socket {
    uint64_t inode;
    struct usage_endpoint own, peer;
    uint64_t sent_bytes, recv_bytes; /* payload */
    uint64_t wire_bytes;             /* sent, with headers, acknowledgements and repeats */
    uint64_t segments, retransmits;
    uint64_t busy_us, receiver_us; /* or USAGE_UNKNOWN */
    uint32_t rtt_us, least_rtt_us;
    /* The kernel's delivery rate in kB/s: a ring of the samples before which it sent more. */
    uint32_t rate_count, rates[USAGE_RATES];
};

/* Any uint64_t figure may be USAGE_UNKNOWN. */
struct usage_header {
    char magic[8];
    uint32_t version;
    uint32_t header_bytes, socket_bytes; /* so that each can grow at its end */
    uint32_t sockets;
    uint32_t flags;
    uint32_t pid;
    uint64_t start_ns; /* as in its MPI dump; 0 until MPI_Init has returned */

    uint64_t total_cpu_ns, max_rss_bytes; /* over the process's life */
    /* From start_ns to the last sample. */
    uint64_t sampled_ns, cpu_ns;
    uint64_t wait_ns, all_wait_ns; /* on the run queue: the most of one thread, and the sum */
    uint64_t threads, busy_threads;
    uint64_t cpus[USAGE_CPU_WORDS]; /* a bit for each CPU on which a busy thread may run */

    char settings[USAGE_SETTINGS_BYTES]; /* lines of NAME=value */
};

_Static_assert(sizeof(struct usage_header) + USAGE_MAX_SOCKETS * sizeof(struct usage_socket) <=
                   USAGE_MAX_BYTES,
               "the sockets fit");
