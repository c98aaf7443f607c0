/* What one MPI rank did. Any uint64_t counter may be UNKNOWN. */
#pragma once

#include <stdbool.h>

#include "common/bundle/catalogue.h"
#include "common/bundle/stuck.h"

/* Bin 0 holds empty messages, and bin k those of 2^(k-1) to 2^k - 1 bytes. */
enum { SIZE_BINS = 65, MAX_WORLD_SIZE = 1 << 24, MAX_RANK_THREADS = 1 << 20 };

struct size_count {
    uint32_t bin;
    uint64_t count;
};

/* A non-blocking or persistent request's transfers and bytes belong to the call that made it. */
struct op_record {
    uint32_t op; /* enum operation_id, or a later release's, below OPERATION_LIMIT */
    uint64_t calls;
    uint64_t transfers; /* messages sent, collectives started or one-sided accesses */
    uint64_t rooted;    /* those of a collective's transfers in which this rank was the root */
    uint64_t sent_bytes, recv_bytes;
    uint64_t logical_bytes; /* between distinct ranks, in the collective's pattern */
    uint64_t time_ns;
    bool time_estimated;
    LIST(struct size_count) sizes;      /* of the transfers */
    uint64_t longest_ns;                /* of one call; 0 if none was timed */
    uint64_t stuck_ns;                  /* the part of time_ns in calls that never returned */
    uint64_t read_bytes, written_bytes; /* by MPI-IO */
    const struct operation *newer;      /* describes op if it is past OPERATION_COUNT */
    const struct bytes *unread;         /* see codec_end_added */
};

static inline const struct operation *op_description(const struct op_record *op)
{
    return op->op < OPERATION_COUNT ? &operations[op->op] : op->newer;
}

enum peer_kind {
    PEER_P2P,
    PEER_RMA_PUT,  /* one-sided, from this rank to the peer */
    PEER_RMA_GET,  /* one-sided, from the peer to this rank */
    PEER_INTERNAL, /* the library's own messages, by Open MPI's monitoring */
    PEER_COLL,     /* logical collective bytes, by Open MPI's monitoring */
    PEER_KINDS
};

/* Stands for peers in another world, and those that no longer fitted under the memory cap. */
#define PEER_OTHER UINT32_MAX

/* A communicator may list a peer more than once; the entries add up. */
struct peer_record {
    uint32_t rank; /* in the world */
    uint32_t kind; /* enum peer_kind */
    uint64_t messages, bytes;
};

/* What was recorded. Where a bit is clear, that kind of traffic is unknown, not zero. */
enum measured {
    MEASURED_P2P = 1 << 0,
    MEASURED_COLL = 1 << 1,
    MEASURED_RMA = 1 << 2,
    MEASURED_TIME = 1 << 3,
    MEASURED_ALL = (1 << 4) - 1,
};

enum comm_kind {
    COMM_INTRA,
    COMM_INTER,
    COMM_OVERFLOW, /* whatever did not fit under the memory cap */
    COMM_NONE,     /* calls on no communicator, or on one that the source does not name */
    COMM_KINDS
};

/* A communicator without operations is left out of the reports. */
struct comm_record {
    uint64_t id; /* the same on every member, and once in each rank */
    uint32_t kind;
    uint32_t measured; /* enum measured */
    const char *name;
    bool named;          /* by the program; wins over a name that shows the origin */
    uint32_t size;       /* 0 if unknown */
    const char *members; /* world ranks, as "0-3,8,16-62:2"; only one member need list them */
    uint64_t instances;  /* above 1 where a create/free loop is folded into this record */
    LIST(struct op_record) ops;
    LIST(struct peer_record) peers;
    uint64_t offnode_bytes;     /* set by bundle_finish */
    const struct bytes *unread; /* see codec_end_added */
};

enum rank_state {
    RANK_FINALIZED,
    RANK_IN_CALL, /* its record ends inside last_op */
    RANK_OUTSIDE, /* its record ends outside MPI, after last_op */
    RANK_STATES
};

struct rank_record {
    /*
     * Equal on all ranks that one launch started, and different for any other launch by that user.
     * Programs that follow each other in one launch may share it: bundle_finish tells them apart.
     */
    uint64_t world;
    uint32_t world_size, rank;
    uint32_t local_size; /* the launcher's count of this world's ranks on this node, or 0 */
    uint32_t pid;
    uint32_t state;         /* enum rank_state */
    uint32_t last_op;       /* as op_record's op */
    const char *app;        /* the executable's base name, or NULL */
    const char *library;    /* "Open MPI 4.1.4", or NULL */
    const char *caveat;     /* what was not counted ("spawned processes are ..."), or NULL */
    uint64_t start_ns;      /* since the epoch, when MPI_Init returned */
    uint64_t wall_ns;       /* from then to MPI_Finalize, or to the last sign of life */
    uint64_t paused_ns;     /* the part of that in which MPI_Pcontrol had stopped the counting */
    uint32_t extra_threads; /* beyond one, that called MPI */
    uint32_t extra_busy_threads; /* beyond one, that spent 1% of the rank's life in it */
    LIST(struct comm_record) comms;
    struct stuck_calls stuck;
    uint64_t call_address;      /* that the call it is in returns to, or 0; not encoded */
    const struct bytes *unread; /* see codec_end_added */
};

/* What a rank's time in MPI is divided by: its time outside pauses, times its busy threads. */
uint64_t rank_time_ns(const struct rank_record *rank);

/* Intervals are this times a power of two and start at its multiples, so timelines can merge. */
#define TIMELINE_BASE_NS (UINT64_C(1) << 24)
enum { TIMELINE_MAX_POINTS = 256 };

struct timeline_point {
    uint64_t p2p_bytes, coll_bytes, rma_bytes, mpi_ns;
};

/* Point i covers the interval from (first + i) * (TIMELINE_BASE_NS << shift) since the epoch. */
struct timeline {
    uint32_t shift;
    uint64_t first;
    LIST(struct timeline_point) points;
    const struct bytes *unread; /* see codec_end_added */
};

/* Whether its times fit 64 bits of nanoseconds. timeline_add ignores a part that is not valid. */
bool timeline_is_valid(const struct timeline *timeline);

/* Adds part to sum, which grows coarser as far as it must to keep TIMELINE_MAX_POINTS. */
void timeline_add(struct arena *arena, struct timeline *sum, const struct timeline *part);

void timeline_code(struct codec *codec, struct timeline *timeline);

/* Peers are coded apart from the rest of a rank, and after it. */
void rank_code(struct codec *codec, struct rank_record *rank);
void rank_peers_code(struct codec *codec, struct rank_record *rank);
