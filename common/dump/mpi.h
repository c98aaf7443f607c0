/*
 * A rank's dump: all that the probe and the collector share. docs/probe.md explains it.
 *
 * A header is followed by records, in the node's own byte order. Records are only appended, and
 * refer to each other by their offsets in the file; 0 is none. Counters change in place, and
 * each has one writer. A copy taken at any moment is valid.
 */
#pragma once

#include <stdint.h>

#define DUMP_SUFFIX ".mpi"
#define DUMP_MAGIC "mpiacctD"

enum {
    DUMP_VERSION = 1,
    DUMP_ALIGNMENT = 64, /* of every record, so that no two threads write to one cache line */
    DUMP_MAX_BYTES = 1 << 30,
    DUMP_NAME_BYTES = 128,
    DUMP_SIZE_BINS = 65,
    DUMP_PEERS_PER_RECORD = 15,
    DUMP_POINTS = 256,
    DUMP_POINT_SHIFT = 24, /* the shortest interval of a timeline is 2^24 ns */
};

enum dump_state {
    DUMP_RUNNING,
    DUMP_FINALIZED,
    /* The rest say why a process is not counted, and have no records. */
    DUMP_UNKNOWN_MPI,
    DUMP_NO_BACK_END,
    DUMP_SESSIONS_ONLY,
    DUMP_EXCLUDED,
    DUMP_OTHER_RELEASE,    /* the shim and its back end do not match */
    DUMP_BYPASSED,         /* MPI was started by a call that did not pass through the shim */
    DUMP_PRELOAD_REPLACED, /* a launcher, told to start its programs without the shim */
    DUMP_STATES
};

enum dump_flag {
    DUMP_FOLDED = 1 << 0,     /* the memory cap was reached */
    DUMP_LOST = 1 << 1,       /* memory or the file system ran out, and counts with it */
    DUMP_OTHER_WORLD = 1 << 2 /* a communicator reaches processes of another world */
};

/* Times are nanoseconds since the epoch. Text ends with a NUL or with its array. */
struct dump_header {
    char magic[8];
    uint32_t version;
    uint32_t used; /* bytes of header and complete records */
    uint32_t state, flags;
    uint32_t parts; /* enum monitor_part */
    uint32_t pid;
    uint64_t world;
    uint32_t world_size; /* 0 while unknown, which it can be inside MPI_Init */
    uint32_t rank, local_size;
    uint32_t unused;
    uint64_t start_ns, end_ns;
    char app[DUMP_NAME_BYTES];
    char library[DUMP_NAME_BYTES];
    uint64_t paused_ns;       /* by MPI_Pcontrol, in pauses that are over */
    uint64_t paused_since_ns; /* or 0 */
    char padding[40];
};

_Static_assert(sizeof(struct dump_header) % DUMP_ALIGNMENT == 0, "the first record is aligned");

enum dump_type { DUMP_MEMBERS = 1, DUMP_COMM, DUMP_OP, DUMP_PEERS, DUMP_THREAD };

struct dump_record {
    uint32_t type, size;
};

struct dump_run {
    uint32_t first, count, stride;
};

/* World ranks in rising order. */
struct dump_members {
    struct dump_record record;
    uint32_t count;
    struct dump_run runs[];
};

enum dump_comm_kind { DUMP_INTRA, DUMP_INTER, DUMP_OVERFLOW, DUMP_NO_COMM, DUMP_COMM_KINDS };

struct dump_comm {
    struct dump_record record;
    uint64_t id;
    uint64_t instances;
    uint32_t kind, size;
    uint32_t members, parent;
    uint32_t origin, ordinal; /* made by this operation, as the parent's nth; or OP_NONE */
    uint32_t named;           /* by the program */
    uint32_t unused;
    char name[DUMP_NAME_BYTES];
};

/* What one thread did with one operation on one communicator. */
struct dump_op {
    struct dump_record record;
    uint32_t comm, op;
    uint64_t calls;
    uint64_t sent_bytes, recv_bytes, logical_bytes;
    uint64_t rooted;
    struct dump_pace { /* the probe's own, kept beside the counters for speed */
        uint16_t untimed_left, untimed_run;
        int32_t credit_ns;
    } pace;
    uint64_t time_ns;
    uint64_t timed_calls;
    uint32_t estimated;    /* time_ns holds an estimate, even if every call here was timed */
    uint32_t recv_unknown; /* the library did not say what arrived */
    uint64_t sizes[DUMP_SIZE_BINS];
};

enum dump_peer_kind { DUMP_PEER_P2P, DUMP_PEER_PUT, DUMP_PEER_GET, DUMP_PEER_KINDS };
#define DUMP_PEER_OTHER UINT32_MAX

struct dump_peer {
    uint32_t comm; /* 0 in an entry that is still free */
    uint32_t rank, kind;
    uint32_t unused;
    uint64_t messages, bytes;
};

struct dump_peers {
    struct dump_record record;
    struct dump_peer peers[DUMP_PEERS_PER_RECORD];
};

enum dump_traffic { DUMP_P2P, DUMP_COLL, DUMP_RMA, DUMP_TRAFFIC_KINDS };

struct dump_point {
    uint64_t bytes[DUMP_TRAFFIC_KINDS];
    uint64_t mpi_ns;
};

#define DUMP_IN_CALL (UINT32_C(1) << 31)

/* A thread, and those that took its place after it ended. */
struct dump_thread {
    struct dump_record record;
    uint32_t call;     /* the last operation, with DUMP_IN_CALL until it returns */
    uint32_t thinning; /* the points are being rearranged and mean nothing */
    uint64_t seen_ns;  /* the last sign of life */
    /* Point i covers the interval from (first + i) << (DUMP_POINT_SHIFT + shift). */
    uint64_t first;
    uint32_t shift, count;
    struct dump_point points[DUMP_POINTS];
};
