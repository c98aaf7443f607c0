/*
 * A rank's dump: all that the probe and the collector share. docs/probe.md explains it.
 *
 * A header is followed by records, in the node's own byte order. Records are only appended, and
 * refer to each other by their offsets in the file; 0 is none. Counters change in place, and
 * each has one writer. A copy taken at any moment is valid.
 *
 * A record grows only at its end, and a reader skips the types that it does not know.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DUMP_SUFFIX ".mpi"
/*
 * An empty file, named by its pid, that a process leaves before it makes a dump. It needs no room,
 * and shows that there was MPI even if the dump cannot be made or is removed.
 */
#define DUMP_TRACE_SUFFIX ".began"
#define DUMP_TRACE_FORMAT ".%d" DUMP_TRACE_SUFFIX
#define DUMP_MAGIC "mpiacctD"

enum {
    DUMP_VERSION = 2,
    DUMP_ALIGNMENT = 64, /* of every record, so that no two threads write to one cache line */
    DUMP_MAX_BYTES = 1 << 30,
    DUMP_NAME_BYTES = 128,
    DUMP_SIZE_BINS = 65,
    DUMP_PEERS_PER_RECORD = 15,
    DUMP_HANDLES_PER_RECORD = 63,
    DUMP_AWAITED = 256,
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
    DUMP_OTHER_RELEASE,   /* the shim and its back end do not match */
    DUMP_BYPASSED,        /* MPI was started by a call that did not pass through the shim */
    DUMP_PARTLY_BYPASSED, /* the header's library is one whose calls do not pass through it */
    DUMP_BACK_END_FAILED, /* the header's library is the loader's message */
    DUMP_STATES
};

enum dump_flag {
    DUMP_FOLDED = 1 << 0,      /* the memory cap was reached */
    DUMP_LOST = 1 << 1,        /* memory or the file system ran out, and counts with it */
    DUMP_OTHER_WORLD = 1 << 2, /* a communicator reaches processes of another world */
    DUMP_TOOL_FIRST = 1 << 3,  /* another tool precedes the probe, and its own calls may count */
    DUMP_MIGRATED = 1 << 4,    /* a call returned on another thread, so counts may have been lost */
    DUMP_ARRIVALS_UNKNOWN = 1 << 5, /* a call had more requests than there was room to follow */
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
    /* From version 2. */
    uint64_t alive_ns; /* the process's last sign of life, or 0 */
    uint64_t seal;     /* see seal.h */
    char padding[24];
};

_Static_assert(sizeof(struct dump_header) % DUMP_ALIGNMENT == 0, "the first record is aligned");

enum dump_type {
    DUMP_MEMBERS = 1,
    DUMP_COMM,
    DUMP_OP,
    DUMP_PEERS,
    DUMP_THREAD,
    DUMP_HANDLES,
    DUMP_REGION,
    DUMP_DISCARDED, /* takes the counts that are lost */
};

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
    /* From version 2. Version 1 has zeros here, which mean unknown. */
    uint64_t longest_ns; /* of the calls that were timed, or that lasted for two ticks */
    uint64_t read_bytes, written_bytes; /* by MPI-IO; recv_unknown covers them too */
    uint64_t paused_calls;              /* made while counting was paused, and not among calls */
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

#define DUMP_PEER_ANY (UINT32_MAX - 1)  /* MPI_ANY_SOURCE */
#define DUMP_PEER_NONE (UINT32_MAX - 2) /* MPI_PROC_NULL */

/* The other end of a message: a world rank or a DUMP_PEER_ value. A tag below 0 is any tag. */
struct dump_partner {
    uint32_t rank;
    int32_t tag;
};

enum dump_handle_kind {
    DUMP_HANDLE_OTHER,      /* nothing is known of it, or it waits for no rank */
    DUMP_HANDLE_SEND,       /* to its partner */
    DUMP_HANDLE_RECV,       /* from its partner; also the request of MPI_Isendrecv */
    DUMP_HANDLE_COLLECTIVE, /* partner.tag is n for the thread's nth call of op on comm, or 0 */
};

/* The latest request that had a handle. The probe keeps datatypes and matched messages here too. */
struct dump_handle {
    uint64_t key; /* dump_request_key(handle), or 0 in an entry that is still free */
    uint32_t comm;
    uint16_t op; /* that made it */
    uint8_t kind;
    uint8_t is_shared; /* by all requests that finish at once, so nobody waits for it */
    struct dump_partner partner;
    /* The rest is the probe's own. */
    uint32_t thread, counter, peer; /* the thread that made it, and that thread's records */
    uint8_t at_start, at_end;       /* what there is to count */
    uint8_t is_due, is_rooted;
    uint64_t sent, received, logical;
};

static inline uint64_t dump_request_key(uint64_t handle)
{
    return handle << 3 | 4;
}

struct dump_handles {
    struct dump_record record;
    _Alignas(DUMP_ALIGNMENT) struct dump_handle handles[DUMP_HANDLES_PER_RECORD];
};

enum dump_wait { DUMP_WAITS_TO = 1 << 0, DUMP_WAITS_FROM = 1 << 1, DUMP_WAITS_REQUESTS = 1 << 2 };

/*
 * The call that a thread is in, while its "call" has DUMP_IN_CALL. A copy of a running thread's may
 * mix two calls, so check each reference before following it.
 *
 * A rank has entered as many collectives of one operation on one communicator as its dump_op
 * records have calls and paused_calls, and one more if it is in one.
 */
struct dump_current {
    uint64_t caller;   /* the return address */
    uint64_t start_ns; /* the later of this and seen_ns is within a tick before the call's start */
    uint32_t comm;     /* or 0; a wait for several requests has none */
    uint32_t waits;    /* enum dump_wait: which of the members below belong to this call */
    struct dump_partner to, from;
    /* What it was given, of which null requests have no dump_handle, and some may have finished. */
    uint32_t request_count; /* only the first DUMP_AWAITED are here */
    uint32_t request_bytes; /* 4 or 8: which of the two arrays holds them */
    union {
        uint32_t narrow[DUMP_AWAITED];
        uint64_t wide[DUMP_AWAITED];
    } requests;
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
    struct dump_current current; /* from version 2: see dump_current_of */
};

/* NULL in a dump of version 1, whose record ends after the points. */
static inline const struct dump_current *dump_current_of(const struct dump_thread *thread)
{
    return thread->record.size >= sizeof *thread ? &thread->current : NULL;
}
